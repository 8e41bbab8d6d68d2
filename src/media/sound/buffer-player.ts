import { coded, type FramepipeError } from '../../base/errors.js';
import { sleep, type PlaybackClock } from '../time/playback-clock.js';
import { holdPlayback } from './audio-session.js';
import type { ClipPort } from './clip-port.js';
import { glide } from './output.js';
import { endOf, framesIn, looped, type PcmBlock, type PcmSource } from './pcm.js';
import { remix } from './remix.js';

/** How far ahead of the clock sound is queued, in seconds of real time. */
const QUEUED_SECONDS = 1;
/** The clock is put right when it is this far from what is being heard. */
const DRIFT_SECONDS = 0.02;
/** Sound that takes no longer than this to start is played from its beginning, and the picture waits. */
const START_SECONDS = 0.1;
/** A refused `resume()` never settles, so refusal is told by this much waiting. */
const RESUME_MS = 250;
/** Long enough for a glide to silence. */
const STOP_SECONDS = 0.03;

/** Plays sound through Web Audio from where a clock stands, and from then on keeps that clock with it. */
export class BufferPlayer {
  /** The clock's position up to which sound has been queued. */
  queuedUntil: number;
  private readonly output: AudioContext;
  private readonly gain: GainNode;
  private readonly stopper = new AbortController();
  private readonly queued = new Set<AudioBufferSourceNode>();
  private readonly release = holdPlayback();

  /** The clock runs on through the laps of a loop. Nothing before `from` is played. */
  constructor(
    private readonly source: PcmSource,
    private readonly port: ClipPort,
    private readonly clock: PlaybackClock,
    from: number,
  ) {
    this.queuedUntil = from;
    this.output = port.bus.context as AudioContext;
    this.gain = new GainNode(this.output);
    this.gain.connect(port.bus);
    this.run(from).catch((error: FramepipeError) => this.stopper.signal.aborted || port.fail(error));
  }

  stop(): void {
    this.stopper.abort();
    this.release();
    glide(this.gain, 0);
    this.silence(this.output.currentTime + STOP_SECONDS);
  }

  private async run(from: number): Promise<void> {
    const { output, clock } = this;
    const { signal } = this.stopper;
    // A phone call can suspend the output at any time.
    do {
      this.silence(0);
      await this.awaitOutput(signal);
      if (!signal.aborted) await this.queue(Math.max(from, clock.now - START_SECONDS), signal);
    } while (!signal.aborted && output.state !== 'running');
  }

  private async awaitOutput(signal: AbortSignal): Promise<void> {
    const { output, port } = this;
    const isWaiting = (): boolean => output.state !== 'running' && !signal.aborted;
    if (isWaiting()) await Promise.race([output.resume(), sleep(RESUME_MS, signal)]);
    while (isWaiting()) {
      port.block(true);
      await new Promise((resolve) => output.addEventListener('statechange', resolve, { once: true, signal }));
    }
    if (!signal.aborted) port.block(false);
  }

  private async queue(from: number, signal: AbortSignal): Promise<void> {
    const { output, clock, source } = this;
    /** The output's time at which the clock would show 0. */
    let origin: number | undefined;
    /** Where the last block ended. Containers round timestamps, and a gap of one sample clicks. */
    let joint = -Infinity;
    for await (const block of this.port.loop ? looped(source, from) : source.blocks(from, source.duration)) {
      const position = Math.abs(block.time - joint) < 0.002 ? joint : block.time;
      joint = endOf({ ...block, time: position });
      const isFirst = origin === undefined;
      origin ??= this.originFor(from);
      await clock.reach(position - QUEUED_SECONDS * clock.rate, signal);
      if (signal.aborted || output.state !== 'running') return;
      // A track gets the sound before the speakers do, and a broadcast's sync counts for more than its preview's.
      const { isTapped } = this.port;
      const heard = (output.currentTime - (isTapped ? 0 : output.outputLatency || 0) - origin) * clock.rate;
      if ((isFirst && isTapped) || Math.abs(heard - clock.now) > DRIFT_SECONDS * clock.rate)
        clock.now = heard;
      if (joint > position) this.schedule(bufferOf(block, source.name), origin + position / clock.rate);
      this.queuedUntil = joint;
    }
  }

  private originFor(from: number): number {
    const { now, rate } = this.clock;
    const first = Math.min(now, Math.max(from, now - START_SECONDS));
    const { currentTime, sampleRate } = this.output;
    // On a whole sample, so that sound at the output's own rate is not interpolated.
    return Math.round((currentTime + DRIFT_SECONDS - first / rate) * sampleRate) / sampleRate;
  }

  private schedule(buffer: AudioBuffer, when: number): void {
    const { rate } = this.clock;
    const late = Math.max(0, this.output.currentTime - when);
    if (late * rate >= buffer.duration) return;
    const node = new AudioBufferSourceNode(this.output, { buffer, playbackRate: rate });
    node.connect(this.gain);
    node.start(when + late, late * rate);
    node.onended = () => this.queued.delete(node);
    this.queued.add(node);
  }

  private silence(when: number): void {
    for (const node of this.queued) node.stop(when);
    this.queued.clear();
  }
}

export function bufferOf({ channels, sampleRate }: PcmBlock, name: string): AudioBuffer {
  const planes = remix(channels, Math.min(channels.length, 2));
  try {
    const buffer = new AudioBuffer({ length: framesIn(planes), numberOfChannels: planes.length, sampleRate });
    planes.forEach((plane, channel) => buffer.copyToChannel(plane, channel));
    return buffer;
  } catch (cause) {
    throw coded(
      cause,
      'UNSUPPORTED',
      `The sound of ${name} cannot be played here. Convert it to 48 kHz stereo.`,
    );
  }
}
