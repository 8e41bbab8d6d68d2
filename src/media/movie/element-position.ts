import { anySignal } from '../../base/abort.js';
import { FramepipeError } from '../../base/errors.js';
import { watchFrames } from '../frames/video-element.js';
import { MediaUrl } from '../media-url.js';
import type { FrameSpan } from '../time/playable.js';
import { sleep } from '../time/playback-clock.js';
import { watchForStall } from './element-stall.js';
import type { MovieFile } from './movie-file.js';

/** WebKitGTK gives the next frame for a time that is past a frame's own duration, as where the rate varies. */
const INTO_FRAME_SECONDS = 1 / 60;
/** How long a seek waits to hear that its frame has been presented. */
const PRESENT_MS = 1000;
/** How long a seek may take before it is first thought lost. */
const LOST_SEEK_MS = 500;
/** How long an element may stand at its end before that is taken for `ended`. */
const LOST_END_MS = 250;

/** Where a `<video>` is in a movie: it seeks the element, and turns the element's times into the movie's frames. */
export class ElementPosition {
  /** The element's time for the frame that it last presented. */
  private presented?: number;
  /** How far the times that the element gives its frames are ahead. WebKitGTK's ignore the edit list. */
  private skew?: number;
  private loading?: Promise<void>;
  private url?: MediaUrl;
  /** How many seconds of hidden frames the element plays first. */
  private lead = 0;

  constructor(
    private readonly video: HTMLVideoElement,
    private readonly file: MovieFile,
    private readonly life: AbortSignal,
  ) {
    watchFrames(video, life, (time) => (this.presented = time));
  }

  /** Loads the file if need be, and resolves once the frame at `time` is there. Nothing, if it is aborted first. */
  async goTo(time: number, signal: AbortSignal, index?: number): Promise<FrameSpan | undefined> {
    const { video, file } = this;
    await (this.loading ??= this.load());
    await this.until('loadedmetadata', signal, video.readyState > 0);
    if (signal.aborted) return;
    // Some browsers play the sound of a file whose picture they cannot decode, with no error.
    if (!video.videoWidth)
      throw new FramepipeError(
        'UNSUPPORTED',
        `${file.name} has a picture that <video> cannot decode here. Convert it to H.264.`,
      );
    const found = await this.spanAt(time);
    const span = { ...found, index: index ?? found.index };
    // Inside a frame it is safe from the element's own rounding.
    const target = this.origin + span.time + Math.min((span.end - span.time) / 2, INTO_FRAME_SECONDS);
    if (span.index && !this.canSeekTo(target)) throw this.unseekable();
    await this.seekTo(target, signal);
    await this.untilPresented(span, signal);
    if (!signal.aborted) this.skew ??= skewOf(video, this.origin + span.end);
    return span;
  }

  /** Call it once the element has let go of the file. */
  dispose(): void {
    this.url?.revoke();
  }

  /** Elements do not loop such a file by its edit list, and not all stop at its end. */
  get isTrimmed(): boolean {
    return this.file.hiddenLead > 0 || this.file.edits[0]!.to < Infinity;
  }

  /** The element's time for the movie's first frame. */
  get origin(): number {
    return this.file.start + this.lead;
  }

  private async load(): Promise<void> {
    const { data, lead } = await this.file.forElement();
    this.lead = lead;
    if (!this.life.aborted) this.video.src = (this.url = new MediaUrl(data)).href;
  }

  /** Past the frames that are listed, the file's packets are asked, since the rate may vary. */
  private async spanAt(time: number): Promise<FrameSpan> {
    const { frameIndex, picture, start } = this.file;
    const listed = frameIndex.spanAt(time);
    if (frameIndex.lists(listed.end)) return listed;
    const [from, to] = await picture.timesAround(start + time);
    return { ...frameIndex.spanOf(from - start, 0), end: Math.min(to - start, frameIndex.duration) };
  }

  isPastEnd(mediaTime: number): boolean {
    return (
      this.isTrimmed && mediaTime - this.origin - (this.skew ?? 0) >= this.file.frameIndex.duration - 1e-3
    );
  }

  /** The frame that begins at this time of the element's. */
  spanOf(mediaTime: number): FrameSpan {
    const { frameIndex } = this.file;
    return frameIndex.spanAt(frameIndex.snap(mediaTime - this.origin - (this.skew ?? 0)));
  }

  /** WebKitGTK may lose a seek that comes just as playback ends, so one that waits for no data is made again. */
  private async seekTo(target: number, signal: AbortSignal): Promise<void> {
    const { video } = this;
    const seek = (): void => void (video.currentTime = target);
    seek();
    let patience = LOST_SEEK_MS;
    const check = (): void => {
      if (video.seeking && video.readyState >= video.HAVE_CURRENT_DATA) seek();
      // Doubling lets a seek that is only slow get through.
      timer = setTimeout(check, (patience *= 2));
    };
    let timer = setTimeout(check, patience);
    await this.until('seeked', signal).finally(() => clearTimeout(timer));
  }

  /** WebKitGTK may never announce an end that comes just as playback starts. It stands there, within its rounding. */
  async untilEnded(signal: AbortSignal): Promise<void> {
    const { video } = this;
    const stuck = new AbortController();
    let before: number | undefined;
    const timer = setInterval(() => {
      const { currentTime, duration, loop } = video;
      if (!loop && currentTime === before && duration - currentTime < 0.002) stuck.abort();
      before = currentTime;
    }, LOST_END_MS);
    watchFrames(video, stuck.signal, (time) => this.isPastEnd(time) && stuck.abort());
    await this.until('ended', anySignal(signal, stuck.signal)).finally(() => {
      clearInterval(timer);
      stuck.abort();
    });
  }

  /** An element says that it has seeked a moment before the frame is there. A hidden page hears no more than that. */
  private async untilPresented({ time, end }: FrameSpan, signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + (document.hidden ? PRESENT_MS / 10 : PRESENT_MS);
    // Until the skew is known there has been no other seek, so any frame is the one.
    const isThere = (): boolean => {
      if (this.presented === undefined || this.skew === undefined) return this.presented !== undefined;
      const presented = this.file.frameIndex.snap(this.presented - this.origin - this.skew);
      return presented >= time && presented < end;
    };
    while (!isThere() && performance.now() < deadline && !signal.aborted) await sleep(4, signal);
  }

  /** A file that was cut between reordered frames has some beyond the element's end, where a seek stops. */
  canSeekTo(time: number): boolean {
    const { seekable, duration } = this.video;
    return seekable.length > 0 && seekable.end(seekable.length - 1) >= Math.min(time, duration);
  }

  private unseekable(): FramepipeError {
    const message = `${this.file.name} cannot be seeked in. Have its server answer Range requests.`;
    return new FramepipeError('LOAD_FAILED', message);
  }

  /** Resolves on the element's next `event` or when `signal` aborts, and rejects if the element fails. */
  private until(event: string, signal: AbortSignal, isPast = false): Promise<void> {
    const { video } = this;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    return new Promise<void>((resolve, reject) => {
      const fail = (): void => {
        const { message } = video.error!;
        reject(/range request/i.test(message) ? this.unseekable() : new Error(message));
      };
      if (video.error && !signal.aborted) fail();
      else if (signal.aborted || isPast) resolve();
      watchForStall(video, this.file, listening.signal, reject);
      video.addEventListener(event, () => resolve(), options);
      video.addEventListener('error', fail, options);
      signal.addEventListener('abort', () => resolve(), options);
    }).finally(() => listening.abort());
  }
}

/** How far the frame of an element that has just seeked is stamped ahead, if that puts it past its `end`. */
function skewOf(video: HTMLVideoElement, end: number): number {
  if (!('VideoFrame' in globalThis)) return 0;
  const frame = new VideoFrame(video);
  const time = frame.timestamp / 1e6;
  frame.close();
  return time < end ? 0 : time - video.currentTime;
}
