import { abortable, type Abortable } from '../base/abort.js';
import { FramepipeError } from '../base/errors.js';
import { isKeyframes } from '../base/keyframes.js';
import { lazy } from '../base/lazy.js';
import { checkOptions, slowCall } from '../base/params.js';
import { postOrder } from '../base/traverse.js';
import { contextOf, type SourceOptions } from '../core/index.js';
import { audioOutput } from '../media/sound/output.js';
import type { PcmBlock, SoundLevel } from '../media/sound/pcm.js';
import { SoundPort } from '../media/sound/sound-port.js';
import type { MixState } from '../media/sound/sound-state.js';
import { tickSteadily } from '../media/time/ticker.js';
import type { ChannelOptions } from './channel-params.js';
import { Channel } from './channel.js';
import { Bus, LiveStrip } from './live-mix.js';
import { Meter, SILENT } from './meter.js';
import type { MixerInput } from './mixer-input.js';
import { SoundNode } from './sound-node.js';

/** What a {@link Mixer} emits. */
export interface MixerEvents {
  /** A channel's source has failed, and the others go on. With no listener it goes to the context. */
  error: [error: FramepipeError, channel: Channel];
}

/** For {@link Mixer.blocks}. */
export interface BlocksOptions extends Abortable {
  /** In seconds. */
  duration: number;
  /** Default 48000. */
  sampleRate?: number;
}

const BLOCKS_OPTIONS = {
  duration: { type: 'number', default: undefined, limits: [0, 1e9] },
  sampleRate: { type: 'integer', default: 48000, limits: [8000, 192000] },
} as const;

/** How many times a second a live channel looks at its transition and its keyframes. */
const FOLLOW_RATE = 60;

/** Mixes anything with sound into stereo: live through Web Audio, and frame by frame for a writer. */
export class Mixer extends SoundNode<MixerEvents> {
  /** @internal */
  static readonly presetKind = 'Mixer';
  /** @internal */
  readonly soundPort = new SoundPort('Mixer', () => this.describeMix());
  private added: readonly Channel[] = [];
  private live?: { readonly mix: Bus; readonly speakers: Bus; readonly meter: Meter };
  /** Set while any channel follows a transition or keyframes. */
  private following?: AbortController;
  private readonly madeAt = performance.now();

  constructor(options: SourceOptions = {}) {
    const { context, ...rest } = Object(options) as SourceOptions;
    checkOptions('Mixer', {}, rest);
    super('Mixer', contextOf({ context }));
  }

  /** In the order in which they were added. */
  get channels(): Channel[] {
    return [...this.added];
  }

  /** The time that keyframes follow live: seconds since it was made. In a mix that is written, they follow the output's. */
  get time(): number {
    return (performance.now() - this.madeAt) / 1e3;
  }

  /** How loud the live mix is just now, after its limiter. */
  get level(): SoundLevel {
    return this.live?.meter.level ?? SILENT;
  }

  /** From now on the source is heard on this device only through its channel. It throws if the source has no sound. */
  add(source: MixerInput, options: ChannelOptions = {}): Channel {
    this.checkUsable();
    const mixersIn = (mixer: Mixer): Mixer[] =>
      mixer.added.map((channel) => channel.source).filter((each) => each instanceof Mixer);
    if (source instanceof Mixer && postOrder([source], mixersIn).includes(this))
      throw new FramepipeError('CYCLE', 'That would put a Mixer inside itself. Add its sources instead.');
    const channel = new Channel(source, options, source instanceof Mixer, {
      createStrip: () => this.createStrip(),
      time: () => this.time,
      changed: () => this.update(),
      failed: (error, failed, isNews) =>
        this.context.guard(() => this.emit('error', error, failed) || (isNews && this.context.report(error))),
    });
    this.added = [...this.added, channel];
    this.update();
    return channel;
  }

  /**
   * Mixes its files from their starts, as a transcode would, as fast as the blocks are asked for. What the loop's body
   * sets is heard from the block after next.
   */
  async *blocks(options: BlocksOptions): AsyncGenerator<PcmBlock, void> {
    const { duration, sampleRate } = await slowCall('blocks', BLOCKS_OPTIONS, options, (values) =>
      Promise.resolve(values),
    );
    if (duration === undefined)
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        'A mix has no end of its own. Give blocks() a { duration }.',
      );
    const { SoundRenderer } = await lazy('sound', import('../media/sound/offline/sound-renderer.js'));
    const settings = { sampleRate, numberOfChannels: 2, pace: 'transcode', hasSoundtracks: true } as const;
    const renderer = new SoundRenderer(this.describeMix(), settings);
    try {
      for (;;) {
        this.checkUsable();
        renderer.mark(renderer.time, this.describeMix());
        const block = await abortable(options.signal, () => renderer.next(duration));
        if (!block) return;
        yield block;
      }
    } finally {
      renderer.close();
    }
  }

  /** Removes its channels, and ends `audioTrack`. Their sources live on. */
  override dispose(): void {
    for (const channel of this.added) channel.remove();
    this.live?.speakers.output.disconnect();
    this.live = undefined;
    super.dispose();
  }

  private describeMix(): MixState {
    return { kind: 'mix', channels: this.added.map((channel) => channel.describe()) };
  }

  private createStrip(): LiveStrip | undefined {
    const output = audioOutput();
    if (output && !this.live) {
      const mix = new Bus(this.soundPort.bus);
      this.live = { mix, speakers: new Bus(output.destination), meter: new Meter(mix.output) };
    }
    return this.live && new LiveStrip(this.live.mix, this.live.speakers);
  }

  private update(): void {
    this.added = this.added.filter((channel) => !channel.removed);
    for (const channel of this.added) channel.update();
    const follows =
      !!this.live &&
      this.added.some(
        ({ params: { transition, volume, delay } }) => transition || [volume, delay].some(isKeyframes),
      );
    if (follows === !!this.following) return;
    this.following?.abort();
    this.following = follows ? new AbortController() : undefined;
    if (this.following) tickSteadily(FOLLOW_RATE, this.following.signal, () => this.update());
  }
}
