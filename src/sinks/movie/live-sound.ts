import { AudioSample } from 'mediabunny';
import { partOf } from '../../media/sound/samples.js';
import { now, type RecordingClock } from './recording-clock.js';

declare const MediaStreamTrackProcessor:
  | (new (init: { track: MediaStreamTrack; maxBufferSize: number }) => {
      readable: ReadableStream<AudioData>;
    })
  | undefined;

const LAST_WAIT_MS = 500;

/** Ten seconds. With the default of a tenth of one, sound is lost whenever the page is busy. */
const CHUNKS_BUFFERED = 1000;

/** A track's samples, timed by a clock of their own. */
function samplesOf(track: MediaStreamTrack): ReadableStream<AudioData | AudioSample> {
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
      tap.onaudioprocess = ({ inputBuffer, playbackTime }) =>
        AudioSample.fromAudioBuffer(inputBuffer, playbackTime).forEach((sample) => stream.enqueue(sample));
    },
    cancel() {
      tap.onaudioprocess = null;
      return audio.close();
    },
  });
}

/** What a track plays while `clock` runs, in the movie's time. Once `ending` aborts, it gives what is still on its way. */
export async function* liveSound(
  track: MediaStreamTrack,
  clock: RecordingClock,
  ending: AbortSignal,
): AsyncGenerator<AudioSample> {
  // A sample can arrive late but never early, so the least lag seen is the gap between the two clocks.
  let lag = Infinity;
  const placing = new TransformStream<AudioData | AudioSample, AudioSample>(
    {
      transform(chunk, placed) {
        const sample = chunk instanceof AudioSample ? chunk : new AudioSample(chunk);
        lag = Math.min(lag, now() - sample.timestamp - sample.duration);
        sample.setTimestamp(sample.timestamp + lag);
        for (const { from, to, at } of clock.takes) {
          const part = partOf(sample, from, to);
          part?.setTimestamp(part.timestamp - from + at);
          if (part) placed.enqueue(part);
        }
        sample.close();
        if (ending.aborted && clock.takes.every(({ to }) => to <= sample.timestamp)) placed.terminate();
      },
    },
    undefined,
    // A slow encoder must not keep samples from being read and timed.
    { highWaterMark: Infinity },
  );
  const reader = samplesOf(track).pipeThrough(placing).getReader();
  let silence: ReturnType<typeof setTimeout> | undefined;
  // A track that has stalled must not keep the movie from being finished.
  const limitWait = (): void => {
    if (ending.aborted) silence = setTimeout(() => void reader.cancel(), LAST_WAIT_MS);
  };
  try {
    for (;;) {
      limitWait();
      ending.addEventListener('abort', limitWait);
      const { value } = await reader.read();
      ending.removeEventListener('abort', limitWait);
      clearTimeout(silence);
      if (!value) return;
      yield value;
    }
  } finally {
    await reader.cancel();
  }
}
