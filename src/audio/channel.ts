import { disposedError, type FramepipeError } from '../base/errors.js';
import { checkOptions, defaultsOf } from '../base/params.js';
import type { SoundLevel } from '../media/sound/pcm.js';
import type { SoundPort } from '../media/sound/sound-port.js';
import type { ChannelListener, ChannelState } from '../media/sound/sound-state.js';
import {
  changed,
  delayOf,
  envelopeOf,
  specsFor,
  type ChannelOptions,
  type ChannelParams,
  type ChannelSpecs,
} from './channel-params.js';
import type { LiveStrip } from './live-mix.js';
import { SILENT } from './meter.js';
import { feedOf, type MixerInput } from './mixer-input.js';

/** For {@link Channel.set}. */
export interface FadeOptions {
  /** How many seconds a change of `volume` or `muted` takes. Default: just long enough not to click. */
  fade?: number;
}

const FADE = { fade: { type: 'number', default: 0, limits: [0, 3600] } } as const;

/** The mixer, as a channel sees it. */
interface ChannelHost {
  /** Gives nothing where there is no Web Audio. */
  createStrip(): LiveStrip | undefined;
  time(): number;
  changed(): void;
  /** `isNews` unless the source has told of it by itself. */
  failed(error: FramepipeError, channel: Channel, isNews: boolean): void;
}

/** One source in a {@link Mixer}. */
export class Channel {
  /** @internal */
  readonly port: SoundPort;
  private readonly specs: ChannelSpecs;
  private readonly isLive: boolean;
  private readonly strip?: LiveStrip;
  private readonly untap?: () => void;
  private values: ChannelParams;
  private fade = 0;
  private measureOffline?: () => SoundLevel;
  private isRemoved = false;
  private readonly listener: ChannelListener = {
    measured: (measure) => (this.measureOffline = measure),
    failed: (error) => this.host.failed(error, this, true),
  };

  /** @internal */
  constructor(
    readonly source: MixerInput,
    options: ChannelOptions,
    isMix: boolean,
    private readonly host: ChannelHost,
  ) {
    const feed = feedOf(source);
    this.isLive = feed.isLive;
    // Another mixer's channels say for themselves whether they are heard.
    this.specs = specsFor(source, !feed.isLive && !isMix);
    this.values = changed(this.specs, defaultsOf(this.specs), options);
    this.port = feed.open().on('change', this.update).on('error', this.fail).on('close', this.close);
    this.strip = host.createStrip();
    this.untap = this.strip && this.port.tap(this.strip.input, true);
  }

  // Vue wraps only plain-tagged objects in proxies.
  get [Symbol.toStringTag](): string {
    return 'Framepipe';
  }

  /** Its settings, with the defaults filled in. */
  get params(): ChannelParams {
    return this.values;
  }

  /** How loud it is in the mix just now, after its volume. While a mix is being written, it is that mix's. */
  get level(): SoundLevel {
    return this.isRemoved ? SILENT : (this.measureOffline?.() ?? this.strip?.meter.level ?? SILENT);
  }

  /** True after `remove`, or once its source or mixer has been disposed. */
  get removed(): boolean {
    return this.isRemoved;
  }

  /** Changes the settings that are named. A bad one changes nothing. */
  set(changes: ChannelOptions, options: FadeOptions = {}): this {
    if (this.isRemoved) throw disposedError('channel');
    const { fade } = checkOptions('Channel.set', FADE, options);
    const before = this.gain;
    this.values = changed(this.specs, this.values, changes);
    if (this.gain !== before) this.fade = fade;
    this.host.changed();
    return this;
  }

  /** Takes it out of the mix, with no click. Its source lives on, and is heard as it was before. */
  remove(): void {
    if (this.isRemoved) return;
    const { port } = this;
    this.isRemoved = true;
    port.off('change', this.update).off('error', this.fail).off('close', this.close);
    const disconnect = (): void => (this.isLive ? port.close() : this.untap?.());
    if (this.strip) this.strip.remove(disconnect);
    else disconnect();
    this.host.changed();
  }

  /** @internal */
  describe(): ChannelState {
    const { transition, scene, delay, volume } = this.values;
    const share = transition?.shareOf(scene!) ?? 1;
    return {
      channel: this.listener,
      input: this.port.describe(),
      volume: this.gain,
      fade: this.fade,
      share,
      envelope: envelopeOf(volume),
      delay: delayOf(delay),
    };
  }

  /** @internal Brings the live mix up to date. */
  readonly update = (): void => {
    const { monitor } = this.values;
    const hasVolume = this.specs.monitor.default;
    this.strip?.update(
      this.describe(),
      this.host.time(),
      monitor ? (hasVolume ? this.port.volume : 1) : 0,
      monitor && this.isLive,
    );
  };

  private get gain(): number {
    const { muted, volume } = this.values;
    return muted ? 0 : typeof volume === 'number' ? volume : 1;
  }

  private readonly fail = (error: FramepipeError): void => this.host.failed(error, this, this.isLive);
  private readonly close = (): void => this.remove();
}
