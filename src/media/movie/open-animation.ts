// An animated GIF, WebP or APNG as a movie. It plays, seeks and loops by the same back end as decoded video.
import { FramepipeError } from '../../base/errors.js';
import { decodeInBrowser, readAnimation } from '../animated/animated-file.js';
import { Compositor } from '../animated/compositor.js';
import type { AnimationFormat } from '../animated/format.js';
import { BackendChain } from './backend-chain.js';
import { DecoderBackend } from './decoder-backend.js';
import { FrameIndex } from './frame-index.js';
import type { MovieBytes } from './movie-bytes.js';
import type { MovieFrame } from './movie-frame.js';
import type { OpenedMovie, Platform } from './opened-movie.js';

/** Browsers show a frame that asks for no more than the first for the second, and files are made to look right there. */
const [TOO_SHORT, INSTEAD] = [0.01, 0.1];

export async function openAnimation(
  { name, reader }: MovieBytes,
  format: AnimationFormat,
  { adapters, maxSize }: Platform,
): Promise<OpenedMovie> {
  const animation = await readAnimation(name, reader, format, maxSize);
  const compositor = new Compositor(animation, adapters.decodeStill ?? decodeInBrowser);
  const frameIndex = indexOf(animation.frames.map(({ delay }) => (delay > TOO_SHORT ? delay : INSTEAD)));
  const init = { format: 'RGBA', codedWidth: animation.size[0], codedHeight: animation.size[1] } as const;

  async function* frames(from: number, signal: AbortSignal): AsyncGenerator<MovieFrame, void> {
    let { index } = frameIndex.spanAt(from);
    for await (const pixels of compositor.pictures(index, signal))
      yield { ...frameIndex.spanAt(frameIndex.timeOf(index++)), init, pixels, close() {} };
  }
  const cutShort = (): FramepipeError =>
    new FramepipeError(
      'DECODE_FAILED',
      `${name} is cut short at ${frameIndex.duration.toFixed(2)} s. Copy or download it again.`,
    );
  const file = {
    name,
    frameIndex,
    audio: null,
    checkWhole: () => (animation.isCutShort ? Promise.reject(cutShort()) : Promise.resolve()),
    interrupt() {},
    dispose() {},
  };
  const pictures = { frames, release: () => compositor.release() };
  return {
    file,
    backendFor: (host) =>
      new BackendChain(
        [{ name: 'native', create: () => new DecoderBackend(file, pictures, host) }],
        (refusal) => refusal.explain(name, format),
      ),
  };
}

function indexOf(delays: readonly number[]): FrameIndex {
  let elapsed = 0;
  // Rounded, so that ten frames of 0.1 s last for 1 s.
  const now = (): number => Math.round(elapsed * 1e6) / 1e6;
  const times = Float64Array.from(delays, (delay) => {
    const time = now();
    elapsed += delay;
    return time;
  });
  return new FrameIndex(times, now(), true);
}
