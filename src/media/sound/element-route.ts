import { PlaybackClock } from '../time/playback-clock.js';
import { holdPlayback } from './audio-session.js';
import type { ClipPort } from './clip-port.js';
import { audioOutput } from './output.js';

/** A clock is put right when it is this far from an element, whose own time is coarse. */
export const ELEMENT_DRIFT_SECONDS = 0.04;

/** An element that has been joined to Web Audio can never be parted from it, and elements are reused. */
const sources = /* @__PURE__ */ new WeakMap<HTMLMediaElement, MediaElementAudioSourceNode>();

/**
 * Gives the sound of an `<audio>` or `<video>` to a port. It goes straight to the speakers, unless a track or a mixer
 * wants it or the element ignores `volume`, as on iOS. Then it goes through Web Audio.
 */
export class ElementRoute {
  private isRefused = false;
  private source?: MediaElementAudioSourceNode;
  private release?: () => void;
  private volume = 1;

  /** It lasts until `signal` aborts. */
  constructor(
    private readonly element: HTMLMediaElement,
    private readonly port: ClipPort,
    private readonly signal: AbortSignal,
  ) {
    element.volume = 1;
    port.on('change', this.update);
    // Safari lets the volume be read back for a moment before it resets it.
    for (const event of ['playing', 'pause', 'timeupdate'])
      element.addEventListener(event, this.update, { signal });
    signal.addEventListener('abort', () => {
      port.off('change', this.update);
      this.source?.disconnect();
      this.release?.();
    });
    this.update();
  }

  /** Silences it, or stops doing so, for a browser that plays only what is muted. */
  refuse(isRefused: boolean): void {
    this.isRefused = isRefused;
    this.port.block(isRefused);
    this.update();
  }

  /** Silences it for a second try at playing. Chromium pauses an element that is unmuted with no gesture, however briefly. */
  mute(): void {
    this.isRefused = true;
    this.update();
  }

  /** Makes the element the port's clock until `signal` aborts. `start` is the element's time at the port's 0. */
  keepTime(start: number, signal: AbortSignal): void {
    const { element, port } = this;
    if (signal.aborted) return;
    let smooth: PlaybackClock | undefined;
    const clock = (port.clock = {
      get rate() {
        return element.playbackRate;
      },
      get now() {
        const time = element.currentTime - start;
        if (smooth?.rate !== this.rate || Math.abs(smooth.now - time) > ELEMENT_DRIFT_SECONDS * this.rate)
          smooth = new PlaybackClock(time, this.rate);
        return smooth.now;
      },
    });
    signal.addEventListener('abort', () => port.clock === clock && (port.clock = undefined));
  }

  private readonly update = (): void => {
    const { element, port } = this;
    if (this.signal.aborted) return;
    const wasIgnored = element.volume !== this.volume;
    if (!this.source) element.volume = this.volume = port.volume || 1;
    const isIgnored = wasIgnored || element.volume !== this.volume;
    if (!this.source && port.source && (port.isTapped || isIgnored || sources.has(element))) this.join();
    element.muted = this.isRefused || !port.source || !(port.volume || port.isTapped);
    if (!this.source) return;
    const isHeard = !element.paused && port.speakerGain > 0;
    if (!isHeard) this.release?.();
    this.release = isHeard ? (this.release ?? holdPlayback()) : undefined;
    if (!element.paused && element.currentTime > 0)
      port.block(this.isRefused || this.source.context.state !== 'running');
  };

  private join(): void {
    const { element } = this;
    const output = audioOutput();
    if (!output) return;
    this.source = sources.get(element) ?? output.createMediaElementSource(element);
    sources.set(element, this.source);
    element.volume = 1;
    this.source.connect(this.port.bus);
    output.resume().catch(() => undefined);
  }
}
