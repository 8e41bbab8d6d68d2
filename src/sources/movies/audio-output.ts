/** A gift and the one that is loading behind it. */
const SPARE_ELEMENTS = 2;

let output: AudioContext | undefined;
const spareElements: HTMLVideoElement[] = [];

/** Called by `unlockAudio`, while the gesture lasts. */
export const unlockListeners = /* @__PURE__ */ new Set<() => void>();

/** The one `AudioContext` that all movies play through, so that one gesture serves them all. */
export function audioOutput(): AudioContext | undefined {
  if (typeof AudioContext !== 'undefined') output ??= new AudioContext();
  return output;
}

/** Some browsers grant playback to each element on its own, and all limit their number, so they are reused. */
export function borrowElement(): HTMLVideoElement {
  return spareElements.pop() ?? createElement();
}

export function returnElement(video: HTMLVideoElement): void {
  video.removeAttribute('src');
  video.load();
  if (spareElements.length < SPARE_ELEMENTS) spareElements.push(video);
}

/**
 * Call this in a click or tap handler. Movies whose sound the browser refused then become audible, and later
 * ones need no gesture of their own.
 */
export function unlockAudio(): void {
  void audioOutput()?.resume();
  if (typeof document === 'undefined') return;
  while (spareElements.length < SPARE_ELEMENTS) spareElements.push(createElement());
  for (const video of spareElements) video.load();
  for (const listener of unlockListeners) listener();
}

function createElement(): HTMLVideoElement {
  return Object.assign(document.createElement('video'), {
    crossOrigin: 'anonymous',
    playsInline: true,
    preload: 'auto',
  });
}
