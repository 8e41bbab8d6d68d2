import { abortable } from '../base/abort.js';
import type { Context } from '../core/index.js';

/** Resolves when `work` settles, either way, or after so many seconds. */
export function waitAtMost(seconds: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, seconds * 1e3);
    const done = (): void => resolve(clearTimeout(timer));
    work.then(done, done);
  });
}

/** Resolves once the context can draw. */
export async function untilRestored(context: Context, signal: AbortSignal): Promise<void> {
  if (context.gpu.device.alive) return;
  let wake = (): void => {};
  await abortable(
    signal,
    () => new Promise<void>((resolve) => context.on('restored', (wake = resolve))),
  ).finally(() => context.off('restored', wake));
}
