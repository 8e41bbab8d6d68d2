import { FramepipeError, show } from '../../base/errors.js';
import { defineFilter, GraphNode, type SourceOptions } from '../../core/index.js';
import { sameNumbers, type Size } from '../../base/geometry.js';
import { Movie, type MovieInput } from '../../sources/movie.js';
import { Picture, type PictureInput } from '../../sources/picture.js';
import { nameOf } from '../load.js';
import { isFootage, type Footage, type PackSettings } from './options.js';

/** A node, a list of pictures, or a video file with alpha, such as a WebM. */
export type PackInput = GraphNode | readonly PictureInput[] | MovieInput;

/** Any input, as a node that can be put on each frame in turn. */
export interface Art {
  readonly node: GraphNode;
  readonly frameCount: number;
  readonly frameRate: number;
  readonly sound?: Footage;
  goTo?(index: number): Promise<void>;
  dispose?(): void;
}

type Loading = SourceOptions & { signal?: AbortSignal };

const DEFAULT_FRAME_RATE = 30;

const sequence = defineFilter({ name: 'sequence', alpha: 'premultiplied', glsl: 'return image;' });

export async function openArt(source: PackInput, settings: PackSettings, loading: Loading): Promise<Art> {
  const { frames = source, frameRate } = settings;
  if (source instanceof GraphNode) {
    if (isFootage(frames)) return stepped(source, frames, frameRate, loading);
    if (typeof frames === 'number')
      return { node: source, frameCount: frames, frameRate: frameRate ?? DEFAULT_FRAME_RATE };
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `${source.name} has no length. Pass { frames }: a number, or the movie above it.`,
    );
  }
  if (settings.frames)
    throw new FramepipeError('INVALID_ARGUMENT', 'Only a node takes { frames }. Leave it out.');
  if (Array.isArray(source))
    return pictures(source as PictureInput[], frameRate ?? DEFAULT_FRAME_RATE, loading);
  const movie = await Movie.open(source as MovieInput, loading);
  return { ...stepped(movie, movie, frameRate, loading), dispose: () => movie.dispose() };
}

/** Slot tables need a steady rate, so each frame is whatever the movie shows in the middle of it. */
function stepped(node: GraphNode, movie: Footage, wanted: number | undefined, { signal }: Loading): Art {
  const frameRate = wanted ?? Math.max(1, Math.round(movie.frameRate));
  movie.pause();
  return {
    node,
    frameRate,
    frameCount: Math.max(1, Math.round(movie.duration * frameRate)),
    sound: movie.hasAudio ? movie : undefined,
    goTo: (index) => movie.seek((index + 0.5) / frameRate, { signal }),
  };
}

/** One picture is in memory at a time. */
function pictures(list: readonly PictureInput[], frameRate: number, loading: Loading): Art {
  if (!list.length)
    throw new FramepipeError('INVALID_ARGUMENT', 'The list of pictures is empty. Pass one for each frame.');
  const node = sequence();
  let shown: Picture | undefined;
  let first: Size | undefined;
  const goTo = async (index: number): Promise<void> => {
    shown?.dispose();
    shown = (await Picture.load(list[index]!, loading)).addTarget(node);
    const size: Size = [shown.width, shown.height];
    if (sameNumbers(size, (first ??= size))) return;
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `Picture ${show(nameOf(list[index], String(index)))} is ${size.join('×')} and the first is ${first.join('×')}. Give them all one size.`,
    );
  };
  return {
    node,
    frameRate,
    frameCount: list.length,
    goTo,
    dispose: () => [shown, node].forEach((each) => each?.dispose()),
  };
}
