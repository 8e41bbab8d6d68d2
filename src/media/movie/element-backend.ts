import { anySignal, withinTime } from '../../base/abort.js';
import { isWebKitGtk } from '../webkit-gtk.js';
import { FramepipeError } from '../../base/errors.js';
import { Refusal } from '../decode/decoder-errors.js';
import { isVideoFrame } from '../frames/drawables.js';
import type { Uploading } from '../frames/upload-target.js';
import { watchFrames } from '../frames/video-element.js';
import { silentPort } from '../sound/clip-port.js';
import { ElementRoute } from '../sound/element-route.js';
import { borrowElement, returnElement, unlockListeners } from '../sound/output.js';
import type { MovieBackend, BackendHost } from './backend.js';
import { grabberFor, type Grab } from './element-frames.js';
import { ElementPosition } from './element-position.js';
import type { MovieFile } from './movie-file.js';
import type { MovieFrame } from './movie-frame.js';
import type { FrameSpan } from '../time/playable.js';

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
  private readonly position: ElementPosition;
  private lastShown?: MovieFrame;
  /** Set while the frame that playback stopped on is being made sure of. */
  private settling?: AbortController;
  private readonly unlock = (): void => this.blockSound(false);

  private constructor(
    private readonly file: MovieFile,
    private readonly host: BackendHost,
    private readonly grab: Grab,
  ) {
    this.position = new ElementPosition(this.video, file, this.life.signal);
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

  private async goTo(time: number, signal: AbortSignal, index?: number): Promise<void> {
    const span = await this.position.goTo(time, signal, index);
    if (span) await this.show(span, signal);
  }

  async play(shown: MovieFrame, signal: AbortSignal, started: () => void): Promise<void> {
    const { video, file } = this;
    this.settling?.abort();
    let newest = shown.index;
    let showing = Promise.resolve();
    const follow = (time: number): void => {
      if (this.position.isPastEnd(time)) return;
      const span = this.position.spanOf(time);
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
    this.route.keepTime(this.position.origin, signal);
    started();
    for (;;) {
      await this.position.untilEnded(signal);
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
    if (isInDoubt && this.position.canSeekTo(this.position.origin + last)) await this.cue(last, signal);
    await file.checkWhole();
  }

  adjust(): void {
    const { loop, playbackRate } = this.host.settings();
    if (!this.life.signal.aborted)
      Object.assign(this.video, { loop: loop && !this.position.isTrimmed, playbackRate });
  }

  dispose(): void {
    this.life.abort();
    this.settling?.abort();
    unlockListeners.delete(this.unlock);
    returnElement(this.video);
    this.position.dispose();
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
}
