// The mixer as Web Audio nodes.
import { holdPlayback } from '../media/sound/audio-session.js';
import { glide } from '../media/sound/output.js';
import { Ramp } from '../media/sound/ramp.js';
import type { ChannelState } from '../media/sound/sound-state.js';
import { Meter } from './meter.js';

const STEREO = { channelCount: 2, channelCountMode: 'explicit' } as const;

/** With the steepest ratio that there is, a sum 30 dB too loud still stays under full scale. */
const LIMITER = { threshold: -2, ratio: 20, knee: 0, attack: 0, release: 0.15 };
/** A compressor makes up 0.6 of what it takes from full scale, in decibels. That is undone. */
const MAKE_UP_DB = -0.6 * LIMITER.threshold * (1 - 1 / LIMITER.ratio);

/** Long enough for the shortest fade. */
const REMOVAL_MS = 100;

/** A limited sum. */
export class Bus {
  readonly input: AudioNode;
  readonly output: AudioNode;

  constructor(target: AudioNode) {
    const { context } = target;
    this.input = new DynamicsCompressorNode(context, { ...LIMITER, ...STEREO });
    this.output = this.input.connect(new GainNode(context, { gain: 10 ** (-MAKE_UP_DB / 20) }));
    this.output.connect(target);
  }
}

/** A gain that follows a ramp. */
class Fader {
  readonly node: GainNode;
  private readonly ramp = new Ramp(0);

  constructor(context: BaseAudioContext) {
    this.node = new GainNode(context, { ...STEREO, gain: 0 });
  }

  moveTo(target: number, seconds?: number): void {
    const { gain, context } = this.node;
    const now = context.currentTime;
    if (!this.ramp.moveTo(target, now, seconds)) return;
    // Not every browser can be asked where a ramp has got to.
    gain.cancelScheduledValues(now).setValueAtTime(this.ramp.at(now), now);
    gain.linearRampToValueAtTime(target, this.ramp.end);
  }
}

/** One channel: input → delay → volume → share → the mix, and from there through a switch to the speakers. */
export class LiveStrip {
  readonly input: GainNode;
  readonly meter: Meter;
  private readonly volume: Fader;
  private readonly share: Fader;
  private readonly monitor: GainNode;
  private delay?: { readonly node: DelayNode; readonly max: number };
  private delaySeconds = 0;
  private monitorGain = 0;
  private releasePlayback?: () => void;

  constructor(mix: Bus, speakers: Bus) {
    const { context } = mix.input;
    this.input = new GainNode(context, STEREO);
    this.volume = new Fader(context);
    this.share = new Fader(context);
    this.monitor = new GainNode(context, { gain: 0 });
    this.meter = new Meter(this.share.node);
    this.input.connect(this.volume.node).connect(this.share.node).connect(mix.input);
    this.share.node.connect(this.monitor).connect(speakers.input);
  }

  /** `isHeld` keeps iOS from muting it, for a source whose own player does not see to that. */
  update(
    { volume, fade, share, envelope, delay }: ChannelState,
    time: number,
    monitorGain: number,
    isHeld: boolean,
  ): void {
    this.volume.moveTo(volume, fade);
    this.share.moveTo(share * (envelope?.(time) ?? 1));
    this.setDelay(delay.at(time), delay.longest);
    if (monitorGain !== this.monitorGain) glide(this.monitor, (this.monitorGain = monitorGain));
    if (!isHeld) this.releasePlayback?.();
    this.releasePlayback = isHeld ? (this.releasePlayback ?? holdPlayback()) : undefined;
  }

  /** Fades out, and then calls `disconnect`. */
  remove(disconnect: () => void): void {
    this.share.moveTo(0);
    this.releasePlayback?.();
    setTimeout(() => {
      disconnect();
      this.share.node.disconnect();
      this.monitor.disconnect();
    }, REMOVAL_MS);
  }

  private setDelay(seconds: number, longest: number): void {
    if (seconds === this.delaySeconds && longest <= (this.delay?.max ?? 0)) return;
    const { input, delay } = this;
    const { context } = input;
    this.delaySeconds = seconds;
    if (delay && Math.max(seconds, longest) <= delay.max)
      return void delay.node.delayTime.setTargetAtTime(seconds, context.currentTime, 0.05);
    // A delay line takes all its memory at once, so it is no longer than it need be.
    const max = Math.ceil(Math.max(seconds, longest));
    input.disconnect();
    this.delay = { max, node: new DelayNode(context, { maxDelayTime: max, delayTime: seconds }) };
    input.connect(this.delay.node).connect(this.volume.node);
  }
}
