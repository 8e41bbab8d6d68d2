import { AudioSample } from 'mediabunny';
import { now, type RecordingClock } from './recording-clock.js';

declare const MediaStreamTrackProcessor:
  | (new (init: { track: MediaStreamTrack; maxBufferSize: number }) => {
      readable: ReadableStream<AudioData>;
    })
  | undefined;

/** Ten seconds. With the default of a tenth of one, sound is lost whenever the page is busy. */
const CHUNKS_BUFFERED = 1000;

/** A track's samples, timed by a clock of their own. */
function samplesOf(track: MediaStreamTrack): ReadableStream<AudioData | AudioSample> {
  if (typeof MediaStreamTrackProcessor !== 'undefined')
    return new MediaStreamTrackProcessor({ track, maxBufferSize: CHUNKS_BUFFERED }).readable;

  const audio = new AudioContext();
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

/** The part of a sample between two times. The caller closes both. */
export function partOf(sample: AudioSample, from: number, to: number): AudioSample | undefined {
  const frameAt = (time: number): number => Math.round((time - sample.timestamp) * sample.sampleRate);
  const [first, end] = [Math.max(0, frameAt(from)), Math.min(sample.numberOfFrames, frameAt(to))];
  return first < end ? sample.trim(first, end) : undefined;
}

/** What a track plays while `clock` runs, in the movie's time, until `signal` aborts. */
export async function* liveSound(
  track: MediaStreamTrack,
  clock: RecordingClock,
  signal: AbortSignal,
): AsyncGenerator<AudioSample> {
  const reader = samplesOf(track).getReader();
  const stop = (): void => void reader.cancel();
  signal.addEventListener('abort', stop);
  // A sample can arrive late but never early, so the least lag seen is the gap between the two clocks.
  let lag = Infinity;
  try {
    for (let chunk; (chunk = (await reader.read()).value);) {
      const sample = chunk instanceof AudioSample ? chunk : new AudioSample(chunk);
      lag = Math.min(lag, now() - sample.timestamp - sample.duration);
      sample.setTimestamp(sample.timestamp + lag);
      try {
        for (const { from, to, at } of clock.takes) {
          const part = partOf(sample, from, to);
          part?.setTimestamp(part.timestamp - from + at);
          if (part) yield part;
        }
      } finally {
        sample.close();
      }
    }
  } finally {
    stop();
  }
}
