/** Calls `tick` so many times a second while the page is hidden, when a `<video>` announces no frames. */
export function tickWhileHidden(rate: number, signal: AbortSignal, tick: () => void): void {
  if (typeof document === 'undefined') return;
  let stop: (() => void) | undefined;
  const follow = (): void => {
    stop?.();
    stop = document.hidden && !signal.aborted ? startClock(1000 / rate, tick) : undefined;
  };
  document.addEventListener('visibilitychange', follow, { signal });
  signal.addEventListener('abort', follow);
  follow();
}

/** A hidden page's own timers may run only once a second, but a worker's keep time. */
function startClock(milliseconds: number, tick: () => void): () => void {
  const script = new Blob([`setInterval(() => postMessage(0), ${milliseconds})`], {
    type: 'text/javascript',
  });
  const url = URL.createObjectURL(script);
  // It serves until the worker is heard from, which a content security policy may prevent.
  const timer = setInterval(tick, milliseconds);
  let worker: Worker | undefined;
  try {
    worker = new Worker(url);
    // Returning false keeps a refusal from the page's own error handler.
    worker.onerror = () => false;
    worker.onmessage = () => {
      clearInterval(timer);
      tick();
    };
  } catch {
    // Some browsers refuse at once, and others by an event.
  }
  return () => {
    clearInterval(timer);
    worker?.terminate();
    URL.revokeObjectURL(url);
  };
}

/** Calls `tick` at least so many times a second, whether or not the page is on show. It keeps no process alive. */
export function tickSteadily(rate: number, signal: AbortSignal, tick: () => void): void {
  const timer = setInterval(tick, 1000 / rate);
  (timer as { unref?(): void }).unref?.();
  signal.addEventListener('abort', () => clearInterval(timer));
  tickWhileHidden(rate, signal, tick);
}
