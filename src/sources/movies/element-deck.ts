import { FramepipeError } from '../../core/errors.js';
import { hasYuvPlanes, planesInit } from '../frames/drawables.js';
import type { DecodedFrame } from '../frames/frame-feed.js';
import { VideoPainter, watchFrames } from '../frames/video-element.js';
import { borrowElement, returnElement, unlockListeners } from './audio-output.js';
import { sleep } from './clock.js';
import type { Deck, DeckHost } from './deck.js';
import type { MovieFile } from './movie-file.js';
import type { MovieFrame } from './movie-frame.js';
import type { FrameSpan } from './timeline.js';

/** How long a seek waits to hear that its frame has been presented. */
const PRESENT_MS = 1000;

/** Whether a `<video>` element here claims to decode the file's picture. */
export async function elementPlays(file: MovieFile): Promise<boolean> {
  const codec = await file.video.getCodecParameterString();
  if (!codec || typeof document === 'undefined') return false;
  const video = document.createElement('video');
  return ['mp4', 'webm'].some((container) => video.canPlayType(`video/${container}; codecs="${codec}"`));
}

/** Plays a movie in a hidden `<video>` element, for where WebCodecs is missing or lacks the codec. */
export class ElementDeck implements Deck {
  private readonly video = borrowElement('video');
  private readonly painter = new VideoPainter();
  private readonly life = new AbortController();
  private readonly loaded: Promise<void>;
  private soundBlocked = false;
  /** The index of the frame that the element last presented. */
  private presented?: number;
  private readonly unlock = (): void => this.blockSound(false);

  constructor(
    private readonly file: MovieFile,
    private readonly host: DeckHost,
  ) {
    this.video.src = file.mediaUrl();
    this.loaded = this.until('loadedmetadata', this.life.signal);
    this.loaded.catch(() => {});
    watchFrames(this.video, this.life.signal, (time) => (this.presented = this.spanOf(time).index));
    unlockListeners.add(this.unlock);
  }

  async cue(time: number, signal = this.life.signal): Promise<void> {
    const { video, file } = this;
    await this.loaded;
    // Some browsers play the sound of a file whose picture they cannot decode, with no error.
    if (!video.videoWidth)
      throw new FramepipeError(
        'UNSUPPORTED',
        `${file.name} has a picture that <video> cannot decode here. Convert it to H.264.`,
      );
    const span = file.timeline.spanAt(time);
    // The middle of a frame is safe from the element's own rounding.
    const target = file.start + (span.time + span.end) / 2;
    if (span.index && !this.canSeekTo(target))
      throw new FramepipeError(
        'LOAD_FAILED',
        `${file.name} cannot be seeked in. Have its server answer Range requests.`,
      );
    video.currentTime = target;
    await this.until('seeked', signal);
    await this.untilPresented(span.index, signal);
    await this.show(span, signal);
  }

  async advance({ index }: MovieFrame): Promise<boolean> {
    const { timeline } = this.file;
    const hasNext = index + 1 < timeline.frameCount;
    await (hasNext ? this.cue(timeline.timeOf(index + 1)) : this.file.checkWhole());
    return hasNext;
  }

  async play(shown: MovieFrame, signal: AbortSignal, started: () => void): Promise<void> {
    const { video, file } = this;
    let newest = shown.index;
    let showing = Promise.resolve();
    const follow = (time: number): void => {
      const span = this.spanOf(time);
      if (span.index === newest || video.ended || video.paused) return;
      newest = span.index;
      showing = this.show(span, signal, showing);
      showing.catch(() => {});
    };
    signal.addEventListener('abort', () => video.pause());
    watchFrames(video, signal, follow);
    await this.start(signal);
    started();
    await this.until('ended', signal);
    await showing;
    if (signal.aborted) return;
    video.pause();
    // An element that is behind ends without its last frame.
    const { timeline } = file;
    const last = timeline.timeOf(Infinity);
    if (newest < timeline.frameCount - 1 && this.canSeekTo(file.start + last)) await this.cue(last, signal);
    await file.checkWhole();
  }

  adjust(): void {
    const settings = this.host.settings();
    if (!this.life.signal.aborted)
      Object.assign(this.video, settings, { muted: settings.muted || this.soundBlocked });
  }

  dispose(): void {
    this.life.abort();
    unlockListeners.delete(this.unlock);
    returnElement(this.video);
  }

  /** With sound if the browser allows it, and else without. */
  private async start(signal: AbortSignal): Promise<void> {
    const { video, file } = this;
    const isRefused = (): Promise<boolean> =>
      video.play().then(
        () => false,
        (error: Error) => !signal.aborted && (error.name !== 'NotSupportedError' || Promise.reject(error)),
      );
    this.blockSound(false);
    if (!(await isRefused())) return;
    video.muted = true;
    if (await isRefused()) {
      const message = `The browser refused to play ${file.name}. Call unlockAudio() in a click or tap handler first.`;
      throw new FramepipeError('PLAYBACK_BLOCKED', message);
    }
    if (file.audio && !signal.aborted) this.blockSound(true);
  }

  /** The frame that begins at this time of the element's. */
  private spanOf(mediaTime: number): FrameSpan {
    const { timeline, start } = this.file;
    return timeline.spanAt(timeline.snap(mediaTime - start));
  }

  /** An element says that it has seeked a moment before the frame is there. A hidden page hears no more than that. */
  private async untilPresented(index: number, signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + (document.hidden ? PRESENT_MS / 10 : PRESENT_MS);
    while (this.presented !== index && performance.now() < deadline && !signal.aborted)
      await sleep(4, signal);
  }

  private canSeekTo(time: number): boolean {
    const { seekable } = this.video;
    return seekable.length > 0 && seekable.end(seekable.length - 1) >= time;
  }

  private blockSound(blocked: boolean): void {
    this.soundBlocked = blocked;
    this.adjust();
    this.host.soundBlocked(blocked);
  }

  /** Takes the element's frame now, and shows it after `earlier`. */
  private async show(span: FrameSpan, signal: AbortSignal, earlier?: Promise<void>): Promise<void> {
    if (signal.aborted) return;
    const [frame] = await Promise.all([this.grab(), earlier]);
    if (!signal.aborted) this.host.show({ ...span, ...frame });
  }

  /** As planes where the browser gives them, so that the colour is ours and not its guess. */
  private async grab(): Promise<DecodedFrame> {
    const { video } = this;
    const { upright } = this.file;
    // Whether a frame from a turned element is already upright depends on the browser.
    const frame =
      'VideoFrame' in globalThis && !upright.rotation && !upright.flip ? new VideoFrame(video) : undefined;
    try {
      if (!frame || !hasYuvPlanes(frame))
        return this.painter.paint(video, {
          displayWidth: upright.displayWidth,
          displayHeight: upright.displayHeight,
        });
      const pixels = new Uint8Array(frame.allocationSize());
      return {
        init: { ...planesInit(frame, upright), layout: await frame.copyTo(pixels) },
        pixels,
        close: () => {},
      };
    } finally {
      frame?.close();
    }
  }

  /** Resolves on the element's next `event` or when `signal` aborts, and rejects if the element fails. */
  private until(event: string, signal: AbortSignal): Promise<void> {
    const { video } = this;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    return new Promise<void>((resolve, reject) => {
      const fail = (): void => reject(new Error(video.error!.message));
      if (signal.aborted) resolve();
      else if (video.error) fail();
      video.addEventListener(event, () => resolve(), options);
      video.addEventListener('error', fail, options);
      signal.addEventListener('abort', () => resolve(), options);
    }).finally(() => listening.abort());
  }
}
