/** Calls back, with the frame's time, whenever a `<video>` has a new frame. */
export function watchFrames(
  video: HTMLVideoElement,
  signal: AbortSignal,
  onFrame: (time: number) => void,
): void {
  watchPresented(video, signal, (time) => onFrame(time));
  // A hidden page is told of no frames, but is still told now and then that time has passed.
  video.addEventListener('timeupdate', () => document.hidden && onFrame(video.currentTime), { signal });
}

/** The same for a page that is on show, and also with the page's own time, in milliseconds. */
export function watchPresented(
  video: HTMLVideoElement,
  signal: AbortSignal,
  onFrame: (time: number, now: number) => void,
): void {
  if (!video.requestVideoFrameCallback) return pollTime(video, signal, onFrame);
  let request = video.requestVideoFrameCallback(function next(now, { mediaTime }) {
    request = video.requestVideoFrameCallback(next);
    // A live stream's frames need have no time of their own.
    onFrame(!mediaTime && video.duration === Infinity ? video.currentTime : mediaTime, now);
  });
  signal.addEventListener('abort', () => video.cancelVideoFrameCallback(request));
}

/** Firefox has announced frames only since 132. Before that, any step of the element's time may be one. */
function pollTime(
  video: HTMLVideoElement,
  signal: AbortSignal,
  onFrame: (time: number, now: number) => void,
): void {
  let last: number | undefined;
  let request = requestAnimationFrame(function next(now) {
    request = requestAnimationFrame(next);
    if (video.seeking || video.readyState < video.HAVE_CURRENT_DATA) last = undefined;
    else if (video.currentTime !== last) onFrame((last = video.currentTime), now);
  });
  signal.addEventListener('abort', () => cancelAnimationFrame(request));
}
