import { coded, type FramepipeError } from '../../../base/errors.js';
import { holdPlayback } from '../../sound/audio-session.js';
import { bufferOf } from '../../sound/buffer-player.js';
import { framesIn, type PcmBlock } from '../../sound/pcm.js';
import type { SoundPort } from '../../sound/sound-port.js';
import type { SoundFormat, SoundPacket } from '../packets.js';
import { realTime } from '../real-time.js';
import { openSoundDecoder, type SoundDecoder } from './sound-decoders.js';

/** In seconds: how far ahead of the clock sound is queued. */
const AHEAD = 0.4;
/** In seconds: what it takes to decode a packet and queue it. */
const NOTICE = 0.06;
/** In seconds: sound plays on with no joint until it is this far from the picture. */
const MAX_DRIFT = 0.045;
/** A refused `resume()` never settles, so refusal is told by this many seconds of waiting. */
const RESUME = 0.25;
/** With no sound from so many decoders in a row, the fault is not a damaged packet. */
const MAX_FAILURES = 5;

interface SoundHost {
  /** The stream's time that is due now. */
  position(): number;
  blocked(): void;
  warn(error: FramepipeError): void;
}

/** Plays a live stream's sound through its port, by its clock. It decodes nothing while nobody is listening. */
export class SoundPlayer {
  isBlocked = false;
  private readonly waiting: SoundPacket[] = [];
  private readonly queued = new Set<AudioBufferSourceNode>();
  private track?: { readonly format: SoundFormat; decoder?: SoundDecoder };
  /** The output's time at which the last block ends. */
  private joint = -Infinity;
  private resumedAt?: number;
  private release?: () => void;
  private failures = 0;

  constructor(
    private readonly port: SoundPort,
    private readonly host: SoundHost,
  ) {}

  /** How long before it is heard that a packet must have come. Unset while nothing is being played. */
  get notice(): number | undefined {
    return this.track && NOTICE + (this.output.outputLatency || 0) + (this.track.decoder?.wait ?? 0);
  }

  private get output(): AudioContext {
    return this.port.bus.context as AudioContext;
  }

  add(packet: SoundPacket): void {
    if (typeof AudioContext !== 'undefined' && this.waiting.length < 2 ** 14) this.waiting.push(packet);
  }

  advance(position: number): void {
    const { waiting, port } = this;
    const isWanted = (port.volume > 0 || port.isTapped) && this.failures < MAX_FAILURES;
    if (!isWanted) [this.isBlocked, this.resumedAt] = [false, undefined];
    if (!isWanted || ((waiting.length > 0 || this.isBlocked) && !this.isRunning())) this.stop();
    else if (waiting[0] && waiting[0].format !== this.track?.format) this.start(waiting[0].format);
    const { format, decoder } = this.track ?? {};
    while (waiting[0] && waiting[0].time < position - AHEAD) waiting.shift();
    while (decoder && waiting[0]?.format === format && waiting[0]!.time < position + AHEAD + this.notice!)
      decoder.decode(waiting.shift()!);
  }

  stop(): void {
    this.closeDecoder();
    this.silence(0);
    this.release?.();
    this.release = undefined;
  }

  private isRunning(): boolean {
    const { output, isBlocked } = this;
    const isRunning = output.state === 'running';
    if (!isRunning && this.resumedAt === undefined) output.resume().catch(() => {});
    this.resumedAt = isRunning ? undefined : (this.resumedAt ?? realTime());
    this.isBlocked = realTime() - (this.resumedAt ?? Infinity) > RESUME;
    if (this.isBlocked && !isBlocked) this.host.blocked();
    return isRunning;
  }

  private start(format: SoundFormat): void {
    this.closeDecoder();
    this.release ??= holdPlayback();
    const track: typeof this.track = (this.track = { format });
    const failed = (cause: unknown): void => {
      if (this.track !== track) return;
      this.closeDecoder();
      if (++this.failures < MAX_FAILURES) return;
      const message = `The stream's sound, ${format.config.codec}, cannot be played here. Set its encoder to AAC or Opus.`;
      this.host.warn(coded(cause, 'UNSUPPORTED', message));
    };
    const block = (decoded: PcmBlock): void => {
      try {
        if (this.track === track && framesIn(decoded.channels)) this.play(decoded);
      } catch (cause) {
        failed(cause);
      }
    };
    openSoundDecoder(format, { block, failed }).then(
      (decoder) => (this.track === track ? void (track.decoder = decoder) : decoder.close()),
      failed,
    );
  }

  private closeDecoder(): void {
    this.track?.decoder?.close();
    this.track = undefined;
  }

  private play(block: PcmBlock): void {
    const { output } = this;
    const buffer = bufferOf(block, 'the stream');
    this.failures = 0;
    const { currentTime, sampleRate } = output;
    const due = currentTime + block.time - this.host.position() - (output.outputLatency || 0);
    const followsOn = Math.abs(due - this.joint) < MAX_DRIFT && this.joint > currentTime;
    // On a whole sample, so that sound at the output's own rate is not interpolated.
    const when = followsOn ? this.joint : Math.round(due * sampleRate) / sampleRate;
    if (when < this.joint) this.silence(Math.max(0, when));
    if (when + buffer.duration < currentTime) return;
    const node = new AudioBufferSourceNode(output, { buffer });
    node.connect(this.port.bus);
    node.start(Math.max(when, currentTime), Math.max(0, currentTime - when));
    node.onended = () => this.queued.delete(node);
    this.queued.add(node);
    this.joint = when + buffer.duration;
  }

  private silence(when: number): void {
    for (const node of this.queued) node.stop(when);
    this.queued.clear();
    this.joint = -Infinity;
  }
}
