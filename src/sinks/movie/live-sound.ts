import { AudioSample } from 'mediabunny';
import { blockOf } from '../../media/sound/buffer-sound.js';
import { Conformer } from '../../media/sound/offline/conformer.js';
import { endOf, partOf, silence, type PcmBlock } from '../../media/sound/pcm.js';
import { takeBlock } from '../../media/sound/samples.js';
import { now, type RecordingClock } from './recording-clock.js';
import type { SoundEncoder } from './sound-encoder.js';
import type { SoundTrack } from './sound-track.js';

declare const MediaStreamTrackProcessor:
  | (new (init: { track: MediaStreamTrack; maxBufferSize: number }) => {
      readable: ReadableStream<AudioData>;
    })
  | undefined;

/** A track that gives nothing for this long has stalled. */
const STALL_MS = 500;
/** That is counted in several timers, since one alone may fire first after the page has been busy. */
const STALL_CHECKS = 5;
/** A device's timestamps wander this much. */
const JITTER_SECONDS = 0.02;
/** Ten seconds. With the default of a tenth of one, sound is lost whenever the page is busy. */
const CHUNKS_BUFFERED = 1000;

/** A live track's sound, written as it comes. */
export class LiveSound implements SoundTrack {
  readonly lead = 0;
  private readonly ending = new AbortController();
  private recording?: Promise<void>;

  constructor(
    private readonly track: MediaStreamTrack,
    private readonly clock: RecordingClock,
    private readonly encoder: SoundEncoder,
  ) {}

  get bytes(): number {
    return this.encoder.bytes;
  }

  listen(): Promise<void> {
    return (this.recording = this.record());
  }

  async flush(): Promise<void> {
    this.ending.abort();
    // Whoever called `listen` is told if it fails.
    await Promise.allSettled([this.recording]);
    await this.encoder.flush();
  }

  cancel(): Promise<void> {
    this.ending.abort();
    return this.encoder.cancel();
  }

  private async record(): Promise<void> {
    const { encoder } = this;
    const conformer = new Conformer(encoder.format, 0, JITTER_SECONDS);
    for await (const block of placedBlocks(this.track, this.clock, this.ending.signal))
      for (const planes of conformer.push(block)) await encoder.add(planes);
    for (const planes of conformer.flush()) await encoder.add(planes);
    // Until the track is closed, a muxer that interleaves would hold back all the rest of the picture.
    await encoder.flush();
  }
}

/** A track's sound, timed by a clock of its own. */
function chunksOf(track: MediaStreamTrack): ReadableStream<AudioData | PcmBlock> {
  if (typeof MediaStreamTrackProcessor !== 'undefined')
    return new MediaStreamTrackProcessor({ track, maxBufferSize: CHUNKS_BUFFERED }).readable;

  const audio = new AudioContext();
  // It may begin suspended. A page that is capturing needs no gesture to start it.
  audio.resume().catch(() => undefined);
  // An AudioWorklet would need a script of its own, which a strict content security policy refuses.
  const tap = audio.createScriptProcessor(2048);
  audio
    .createMediaStreamSource(new MediaStream([track]))
    .connect(tap)
    .connect(audio.destination);
  return new ReadableStream({
    start(stream) {
      tap.onaudioprocess = ({ inputBuffer, playbackTime }) => {
        const block = blockOf(inputBuffer, playbackTime);
        // The buffer is used again.
        stream.enqueue({ ...block, channels: block.channels.map((plane) => plane.slice()) });
      };
    },
    cancel() {
      tap.onaudioprocess = null;
      return audio.close();
    },
  });
}

/** What a track plays while `clock` runs, in the movie's time. Once `ending` aborts, it gives what is still on its way. */
async function* placedBlocks(
  track: MediaStreamTrack,
  clock: RecordingClock,
  ending: AbortSignal,
): AsyncGenerator<PcmBlock, void> {
  // A block can arrive late but never early, so the least lag seen is the gap between the two clocks.
  let lag = Infinity;
  let quietChecks = 0;
  let watchdog: ReturnType<typeof setInterval> | undefined;
  const placing = new TransformStream<AudioData | PcmBlock, PcmBlock>(
    {
      start(placed) {
        // A track that has stalled must keep neither the picture from being sent nor the movie from being finished.
        watchdog = setInterval(() => {
          if (++quietChecks < STALL_CHECKS) return;
          if (ending.aborted) return placed.terminate();
          placed.enqueue({ time: clock.time - STALL_MS / 1e3, sampleRate: 48000, channels: silence(1, 0) });
        }, STALL_MS / STALL_CHECKS);
      },
      transform(chunk, placed) {
        const heard = 'channels' in chunk ? chunk : takeBlock(new AudioSample(chunk));
        quietChecks = 0;
        lag = Math.min(lag, now() - endOf(heard));
        const block = { ...heard, time: heard.time + lag };
        for (const { from, to, at } of clock.takes) {
          const part = partOf(block, from, to);
          if (part) placed.enqueue({ ...part, time: part.time - from + at });
        }
        if (ending.aborted && clock.takes.every(({ to }) => to <= block.time)) placed.terminate();
      },
      flush: () => clearInterval(watchdog),
    },
    undefined,
    // A slow encoder must not keep blocks from being read and timed.
    { highWaterMark: Infinity },
  );
  const reader = chunksOf(track).pipeThrough(placing).getReader();
  try {
    for (let block; (block = (await reader.read()).value);) yield block;
  } finally {
    clearInterval(watchdog);
    await reader.cancel();
  }
}
