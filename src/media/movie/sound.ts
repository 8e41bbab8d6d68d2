import type { AudioSample } from 'mediabunny';
import { coded, type FramepipeError } from '../../base/errors.js';
import { mixed } from '../sound/samples.js';
import { sleep, type PlaybackClock } from '../time/playback-clock.js';
import type { BackendHost } from './backend.js';
import type { MovieFile } from './movie-file.js';

/** How far ahead of the clock sound is queued, in seconds of real time. */
const QUEUED_SECONDS = 1;
/** The clock is put right when it is this far from what is being heard. */
const DRIFT_SECONDS = 0.02;
/** Sound that takes no longer than this to start is played from its beginning, and the picture waits. */
const START_SECONDS = 0.1;
/** A refused `resume()` never settles, so refusal is told by this much waiting. */
const RESUME_MS = 250;

/** Plays a movie's sound from where a clock stands, and from then on keeps that clock with it. */
export class Sound {
  /** The clock's position up to which sound has been queued. */
  queuedUntil: number;
  private readonly gain: GainNode;
  private readonly stopper = new AbortController();
  private readonly queued = new Set<AudioBufferSourceNode>();

  /** The clock runs on through the laps of a loop. Nothing before `from` is played. */
  constructor(
    private readonly output: AudioContext,
    private readonly file: MovieFile,
    private readonly host: BackendHost,
    private readonly clock: PlaybackClock,
    from: number,
  ) {
    this.queuedUntil = from;
    this.gain = new GainNode(output, { gain: this.level });
    this.gain.connect(output.destination);
    this.run(from).catch((error: FramepipeError) => this.stopper.signal.aborted || host.warn(error));
  }

  /** Follows `volume` and `muted`, quickly but with no click. */
  adjust(): void {
    this.gain.gain.setTargetAtTime(this.level, this.output.currentTime, 0.005);
  }

  stop(): void {
    this.stopper.abort();
    this.silence();
    this.gain.disconnect();
  }

  private get level(): number {
    const { volume, muted } = this.host.settings();
    return muted ? 0 : volume;
  }

  private async run(from: number): Promise<void> {
    const { output, clock } = this;
    const { signal } = this.stopper;
    // A phone call can suspend the output at any time.
    do {
      this.silence();
      await this.awaitOutput(signal);
      if (!signal.aborted) await this.queue(Math.max(from, clock.now - START_SECONDS), signal);
    } while (!signal.aborted && output.state !== 'running');
  }

  private async awaitOutput(signal: AbortSignal): Promise<void> {
    const { output, host } = this;
    const isWaiting = (): boolean => output.state !== 'running' && !signal.aborted;
    if (isWaiting()) await Promise.race([output.resume(), sleep(RESUME_MS, signal)]);
    while (isWaiting()) {
      host.soundBlocked(true);
      await new Promise((resolve) => output.addEventListener('statechange', resolve, { once: true, signal }));
    }
    if (!signal.aborted) host.soundBlocked(false);
  }

  private async queue(from: number, signal: AbortSignal): Promise<void> {
    const { output, clock, file } = this;
    const { duration } = file.frameIndex;
    /** The output's time at which the clock would show 0. */
    let origin: number | undefined;
    let lap = Math.floor(from / duration) * duration;
    if (lap && !this.host.settings().loop) return;
    do {
      /** Where the last sample ended. Containers round timestamps, and a gap of one sample clicks. */
      let joint = -Infinity;
      for await (const sample of file.audio!.samples(Math.max(0, from - lap), duration)) {
        const buffer = takeBuffer(sample);
        const position = Math.abs(lap + sample.timestamp - joint) < 0.002 ? joint : lap + sample.timestamp;
        joint = position + buffer.duration;
        origin ??= this.originFor(from);
        await clock.reach(position - QUEUED_SECONDS * clock.rate, signal);
        if (signal.aborted || output.state !== 'running') return;
        const heard = (output.currentTime - (output.outputLatency || 0) - origin) * clock.rate;
        if (Math.abs(heard - clock.now) > DRIFT_SECONDS * clock.rate) clock.now = heard;
        this.schedule(buffer, origin + position / clock.rate);
        this.queuedUntil = joint;
      }
      lap += duration;
      await clock.reach(lap - QUEUED_SECONDS * clock.rate, signal);
    } while (!signal.aborted && this.host.settings().loop);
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

  private silence(): void {
    for (const node of this.queued) node.stop();
    this.queued.clear();
  }
}

/** Closes the sample, even if Web Audio refuses its rate. */
function takeBuffer(sample: AudioSample): AudioBuffer {
  const stereo = sample.numberOfChannels > 2 ? mixed(sample, 2) : sample;
  try {
    return stereo.toAudioBuffer();
  } catch (cause) {
    throw coded(
      cause,
      'UNSUPPORTED',
      "The movie's sound cannot be played here. Convert it to 48 kHz stereo.",
    );
  } finally {
    stereo.close();
    sample.close();
  }
}
