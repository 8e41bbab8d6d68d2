import { anySignal, withinTime } from '../../base/abort.js';
import { isWebKitGtk } from '../webkit-gtk.js';
import { FramepipeError } from '../../base/errors.js';
import { Refusal } from '../decode/decoder-errors.js';
import { isVideoFrame } from '../frames/drawables.js';
import type { Uploading } from '../frames/upload-target.js';
import { watchFrames } from '../frames/video-element.js';
import { silentPort } from '../sound/clip-port.js';
import { MediaUrl } from '../media-url.js';
import { ElementRoute } from '../sound/element-route.js';
import { borrowElement, returnElement, unlockListeners } from '../sound/output.js';
import { sleep } from '../time/playback-clock.js';
import type { MovieBackend, BackendHost } from './backend.js';
import { grabberFor, type Grab } from './element-frames.js';
import { watchForStall } from './element-stall.js';
import type { MovieFile } from './movie-file.js';
import type { MovieFrame } from './movie-frame.js';
import type { FrameSpan } from '../time/playable.js';

/** WebKitGTK gives the next frame for a time that is past a frame's own duration, as where the rate varies. */
const INTO_FRAME_SECONDS = 1 / 60;
/** How long a seek waits to hear that its frame has been presented. */
const PRESENT_MS = 1000;
/** How long a seek may take before it is first thought lost. */
const LOST_SEEK_MS = 500;
/** How long an element may stand at its end before that is taken for `ended`. */
const LOST_END_MS = 250;
/** How long a movie waits to learn how the browser converts. */
const PROBE_MS = 20_000;

/** Whether a `<video>` element here claims to decode the file's picture. Not all follow a list of several edits. */
export function elementPlays({ format, edits }: MovieFile): boolean {
  const { codec } = format.config;
  if (!codec || typeof document === 'undefined' || edits.length > 1) return false;
  // Only Apple's shows an H.265 alpha layer. The others play the file, and it is opaque.
  if (format.alphaRecord && (!navigator.vendor.startsWith('Apple') || isWebKitGtk())) return false;
  const video = document.createElement('video');
  return ['mp4', 'webm'].some((container) => video.canPlayType(`video/${container}; codecs="${codec}"`));
}

/** Plays a movie in a hidden `<video>` element, for where WebCodecs is missing or lacks the codec. */
export class ElementBackend implements MovieBackend {
  private readonly video = borrowElement('video');
  private readonly life = new AbortController();
  private readonly route: ElementRoute;
  /** The element's time for the frame that it last presented. */
  private presented?: number;
  /** How far the times that the element gives its frames are ahead. WebKitGTK's ignore the edit list. */
  private skew?: number;
  private loading?: Promise<void>;
  private url?: MediaUrl;
  /** How many seconds of hidden frames the element plays first. */
  private lead = 0;
  private lastShown?: MovieFrame;
  /** Set while the frame that playback stopped on is being made sure of. */
  private settling?: AbortController;
  private readonly unlock = (): void => this.blockSound(false);

  private constructor(
    private readonly file: MovieFile,
    private readonly host: BackendHost,
    private readonly grab: Grab,
  ) {
    watchFrames(this.video, this.life.signal, (time) => (this.presented = time));
    this.route = new ElementRoute(this.video, host.sound, this.life.signal);
    unlockListeners.add(this.unlock);
  }

  static for(file: MovieFile, host: BackendHost, uploading: Uploading): ElementBackend {
    const grab = grabberFor(file, uploading, async (probe, grabProbe) => {
      const backend = new ElementBackend(probe, { ...host, show: () => {}, sound: silentPort() }, grabProbe);
      await withinTime(PROBE_MS, (signal) => backend.cue(0, signal)).finally(() => backend.dispose());
    });
    return new ElementBackend(file, host, grab);
  }

  cue(time: number, signal?: AbortSignal): Promise<void> {
    return this.task(signal, (stop) => this.goTo(time, stop));
  }

  async advance(shown: MovieFrame, signal?: AbortSignal): Promise<boolean> {
    const hasNext = shown.end < this.file.frameIndex.duration - 1e-6;
    await (hasNext
      ? this.task(signal, (stop) => this.goTo(shown.end, stop, shown.index + 1))
      : this.file.checkWhole());
    return hasNext;
  }

  /** An element that fails before its first frame gives way to the next decoder. */
  private async task(
    signal: AbortSignal | undefined,
    work: (stop: AbortSignal) => Promise<void>,
  ): Promise<void> {
    this.settling?.abort();
    const done = new AbortController();
    const stop = anySignal(this.life.signal, signal, done.signal);
    try {
      await work(stop);
    } catch (cause) {
      throw this.lastShown || (cause as FramepipeError).code === 'TIMED_OUT' ? cause : new Refusal([cause]);
    } finally {
      done.abort();
    }
  }

  /** Elements do not loop such a file by its edit list, and not all stop at its end. */
  private get isTrimmed(): boolean {
    return this.file.hiddenLead > 0 || this.file.edits[0]!.to < Infinity;
  }

  /** The element's time for the movie's first frame. */
  private get origin(): number {
    return this.file.start + this.lead;
  }

  private async load(): Promise<void> {
    const { data, lead } = await this.file.forElement();
    this.lead = lead;
    if (!this.life.signal.aborted) this.video.src = (this.url = new MediaUrl(data)).href;
  }

  /** Past the frames that are listed, the file's packets are asked, since the rate may vary. */
  private async spanAt(time: number): Promise<FrameSpan> {
    const { frameIndex, picture, start } = this.file;
    const listed = frameIndex.spanAt(time);
    if (frameIndex.lists(listed.end)) return listed;
    const [from, to] = await picture.timesAround(start + time);
    return { ...frameIndex.spanOf(from - start, 0), end: Math.min(to - start, frameIndex.duration) };
  }

  private async goTo(time: number, signal: AbortSignal, index?: number): Promise<void> {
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
    await this.show(span, signal);
  }

  async play(shown: MovieFrame, signal: AbortSignal, started: () => void): Promise<void> {
    const { video, file } = this;
    this.settling?.abort();
    let newest = shown.index;
    let showing = Promise.resolve();
    const follow = (time: number): void => {
      if (this.isPastEnd(time)) return;
      const span = this.spanOf(time);
      // A frame may be announced during a seek, when it cannot be taken yet.
      if (span.index === newest || video.ended || video.paused || video.readyState < video.HAVE_CURRENT_DATA)
        return;
      // Firefox may announce two frames in the wrong order. Only a long step back is a loop's next lap.
      if (span.index < newest && newest - span.index < file.frameIndex.frameCount / 2) return;
      newest = span.index;
      showing = this.show(span, signal, showing);
      showing.catch(() => {});
    };
    signal.addEventListener('abort', () => {
      const wasMoving = !video.paused;
      video.pause();
      if (wasMoving && this.isConverted) this.settle();
    });
    watchFrames(video, signal, follow);
    await this.start(signal);
    this.route.keepTime(this.origin, signal);
    started();
    for (;;) {
      await this.untilEnded(signal);
      await showing;
      if (signal.aborted) return;
      video.pause();
      if (!this.host.settings().loop) break;
      await this.goTo((newest = 0), signal);
      if (!signal.aborted) await this.start(signal);
    }
    // An element that is behind ends without its last frame.
    const { frameIndex } = file;
    const last = frameIndex.timeOf(Infinity);
    const isInDoubt = newest < frameIndex.frameCount - 1 || this.isConverted;
    if (isInDoubt && this.canSeekTo(this.origin + last)) await this.cue(last, signal);
    await file.checkWhole();
  }

  adjust(): void {
    const { loop, playbackRate } = this.host.settings();
    if (!this.life.signal.aborted) Object.assign(this.video, { loop: loop && !this.isTrimmed, playbackRate });
  }

  dispose(): void {
    this.life.abort();
    this.settling?.abort();
    unlockListeners.delete(this.unlock);
    returnElement(this.video);
    this.url?.revoke();
  }

  /** Firefox, which converts every frame, may announce one while it still draws the one before. */
  private get isConverted(): boolean {
    const { pixels } = this.lastShown!;
    return !(pixels instanceof Uint8Array || isVideoFrame(pixels));
  }

  /** Fetches the frame on show again. */
  private settle(): void {
    const { signal } = (this.settling = new AbortController());
    // Should it fail, the picture is a frame out at most, and the next task meets the fault.
    this.goTo(this.lastShown!.time, signal).catch(() => {});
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
    this.route.mute();
    if (await isRefused()) {
      const message = `The browser refused to play ${file.name}. Call unlockAudio() in a click or tap handler first.`;
      throw new FramepipeError('PLAYBACK_BLOCKED', message);
    }
    if (file.audio && !signal.aborted) this.blockSound(true);
  }

  private isPastEnd(mediaTime: number): boolean {
    return (
      this.isTrimmed && mediaTime - this.origin - (this.skew ?? 0) >= this.file.frameIndex.duration - 1e-3
    );
  }

  /** The frame that begins at this time of the element's. */
  private spanOf(mediaTime: number): FrameSpan {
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
  private async untilEnded(signal: AbortSignal): Promise<void> {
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
  private canSeekTo(time: number): boolean {
    const { seekable, duration } = this.video;
    return seekable.length > 0 && seekable.end(seekable.length - 1) >= Math.min(time, duration);
  }

  private unseekable(): FramepipeError {
    const message = `${this.file.name} cannot be seeked in. Have its server answer Range requests.`;
    return new FramepipeError('LOAD_FAILED', message);
  }

  private blockSound(blocked: boolean): void {
    this.adjust();
    this.route.refuse(blocked);
  }

  /** Takes the element's frame now, and shows it after `earlier`. */
  private async show(span: FrameSpan, signal: AbortSignal, earlier?: Promise<void>): Promise<void> {
    if (signal.aborted) return;
    const grabbing = this.grab(this.video);
    try {
      const [frame] = await Promise.all([grabbing, earlier]);
      if (!signal.aborted) return this.host.show((this.lastShown = { ...span, ...frame }));
      frame.close();
    } catch (error) {
      grabbing.then(
        (frame) => frame.close(),
        () => {},
      );
      throw error;
    }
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
