// What an editor draws on a clip.
import { abortable, type Abortable } from '../base/abort.js';
import { FramepipeError, show } from '../base/errors.js';
import type { Size } from '../base/geometry.js';
import { slowCall, type ParamSpecs } from '../base/params.js';
import { GraphNode, type BaseNode, type Description, type Inputs } from '../core/index.js';
import type { Pixels } from '../media/pictures.js';
import { framesIn } from '../media/sound/pcm.js';
import { capture } from '../readback/capture.js';
import { whenLoaded } from '../readback/loading.js';
import { Movie } from '../sources/movie.js';
import { Clip } from './clip.js';
import { hasPicture, nodesAbove, sourceTimeOf } from './cut.js';

/** For {@link thumbnailsOf}. */
export interface ThumbnailsOptions extends Abortable {
  /** Default 10. */
  count?: number;
  /** In pixels. The width follows the picture's shape. Default 64. */
  height?: number;
}

/** One small picture of a clip. */
export interface Thumbnail {
  /** In the timeline. */
  readonly time: number;
  readonly pixels: Pixels;
}

/** For {@link peaksOf}. */
export interface PeaksOptions extends Abortable {
  /** Default 1000. */
  count?: number;
}

const THUMBNAILS = {
  count: { type: 'integer', default: 10, limits: [1, 10_000] },
  height: { type: 'integer', default: 64, limits: [1, 4096] },
} as const satisfies ParamSpecs;

const PEAKS = { count: { type: 'integer', default: 1000, limits: [1, 1e7] } } as const satisfies ParamSpecs;

/** A node's picture, with other movies in the place of those above it. */
class Recast extends GraphNode {
  constructor(
    private readonly above: readonly BaseNode[],
    private readonly movies: readonly BaseNode[],
  ) {
    super('thumbnail', movies.length, above.at(-1)!.context);
  }

  protected describe(images: Inputs): Description {
    const descriptions = new Map(
      this.movies.map((movie, index): [BaseNode | undefined, Description] => [
        movie,
        { image: images[index] },
      ]),
    );
    for (const node of this.above.filter((each) => !descriptions.has(each))) {
      const inputs = node.inputs.map((input) => descriptions.get(input));
      descriptions.set(node, inputs.some(Boolean) ? node.describeFrom(inputs) : node.resolve());
    }
    const { image, error } = descriptions.get(this.above.at(-1))!;
    return { image, error };
  }
}

function checkClip(clip: unknown): void {
  if (!(clip instanceof Clip))
    throw new FramepipeError('INVALID_ARGUMENT', `${show(clip)} is not a clip. Pass what timeline.add gave.`);
}

/** Pictures from a clip at even steps, through its filters. They come from a decoder of their own, so playback goes on. */
export async function* thumbnailsOf(
  clip: Clip,
  options: ThumbnailsOptions = {},
): AsyncGenerator<Thumbnail, void> {
  const { count, height } = await slowCall('thumbnailsOf', THUMBNAILS, options, (values) =>
    Promise.resolve(values),
  );
  checkClip(clip);
  const { signal } = options;
  const { cut, at, duration, source } = clip;
  const above = nodesAbove([source]);
  const movies = above.filter((node) => node instanceof Movie);
  if (!hasPicture(cut) || above.some(({ name }) => name === 'Timeline'))
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      'A sound or a nested timeline has no thumbnails. Pass a clip of a movie or a still.',
    );
  await abortable(signal, async () => whenLoaded(source));
  const recast = new Recast(above, movies);
  const copies: Movie[] = [];
  try {
    for (const [index, movie] of movies.entries())
      copies.push((await movie.reopen(signal)).addTarget(recast, index));
    for (let index = 0; index < count; index++) {
      const time = at + (duration * index) / count;
      await Promise.all(copies.map((copy) => copy.seek(sourceTimeOf(cut, time), { signal })));
      const [across, down] = recast.resolve().image?.fullSize ?? [1, 1];
      const size: Size = [Math.max(1, Math.round((height * across) / down)), height];
      yield { time, pixels: await capture(recast, { size, signal }) };
    }
  } finally {
    for (const node of [recast, ...copies]) node.dispose();
  }
}

/** The largest sample in each of so many equal parts of a clip, before its volume and fades. Full scale is 1. */
export function peaksOf(clip: Clip, options: PeaksOptions = {}): Promise<Float32Array> {
  return slowCall('peaksOf', PEAKS, options, async ({ count }, signal) => {
    checkClip(clip);
    const { from, to, speed, sounds } = clip.cut;
    const length = clip.duration * speed;
    const lap = Math.min(length, to - from);
    const peaks = new Float32Array(count);
    for (const sound of sounds) {
      for await (const { time, sampleRate, channels } of sound.blocks(from, from + lap)) {
        if (signal?.aborted) return peaks;
        for (let frame = 0; frame < framesIn(channels); frame++) {
          let peak = 0;
          for (const plane of channels) peak = Math.max(peak, Math.abs(plane[frame]!));
          for (let at = Math.max(0, time - from + frame / sampleRate); at < length; at += lap) {
            const index = Math.floor((at / length) * count);
            if (peak > peaks[index]!) peaks[index] = peak;
          }
        }
      }
    }
    return peaks;
  });
}
