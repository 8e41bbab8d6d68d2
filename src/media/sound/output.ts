import { isWebKitGtk } from '../webkit-gtk.js';

/** A gift and the one that is loading behind it. */
const SPARE_ELEMENTS = 2;

/** How long an element that nobody wants may go on opening its file. */
const HEADER_MS = 1000;

type Tag = 'audio' | 'video';

let output: AudioContext | undefined;
const spareElements: Record<Tag, HTMLMediaElement[]> = { audio: [], video: [] };

/** Called by `unlockAudio`, while the gesture lasts. */
export const unlockListeners = /* @__PURE__ */ new Set<() => void>();

/** The one `AudioContext` that all sound plays through, so that one gesture serves them all. */
export function audioOutput(): AudioContext | undefined {
  if (typeof AudioContext !== 'undefined') output ??= new AudioContext();
  return output;
}

/** Changes a gain quickly, but with no click. */
export function glide({ gain, context }: GainNode, value: number): void {
  gain.setTargetAtTime(value, context.currentTime, 0.005);
}

/** Some browsers grant playback to each element on its own, and all limit their number, so they are reused. */
export function borrowElement<Name extends Tag>(tag: Name): HTMLElementTagNameMap[Name] {
  return (spareElements[tag].pop() ?? createElement(tag)) as HTMLElementTagNameMap[Name];
}

/** WebKitGTK can freeze the page if it is stopped while it reads a file's header, so that is given time to end. */
export function returnElement(element: HTMLMediaElement): void {
  const isOpening = element.networkState === element.NETWORK_LOADING && !element.readyState;
  if (!isOpening || !isWebKitGtk()) return unload(element);
  element.pause();
  const waiting = new AbortController();
  const finish = (): void => {
    waiting.abort();
    clearTimeout(timer);
    unload(element);
  };
  const timer = setTimeout(finish, HEADER_MS);
  for (const event of ['loadedmetadata', 'error']) element.addEventListener(event, finish, waiting);
}

function unload(element: HTMLMediaElement): void {
  const spares = spareElements[element.localName as Tag];
  element.removeAttribute('src');
  element.load();
  if (spares.length < SPARE_ELEMENTS) spares.push(element);
}

/**
 * Call this in a click or tap handler. Sound that the browser refused then becomes audible, and later sound
 * needs no gesture of its own.
 */
export function unlockAudio(): void {
  void audioOutput()?.resume();
  if (typeof document === 'undefined') return;
  for (const tag of ['audio', 'video'] as const) {
    const spares = spareElements[tag];
    while (spares.length < SPARE_ELEMENTS) spares.push(createElement(tag));
    for (const element of spares) element.load();
  }
  for (const listener of unlockListeners) listener();
}

function createElement(tag: Tag): HTMLMediaElement {
  return Object.assign(document.createElement(tag), {
    crossOrigin: 'anonymous',
    playsInline: true,
    preload: 'auto',
  });
}
