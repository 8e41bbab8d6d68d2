import { sameNumbers, type Size } from '../../base/geometry.js';
import { chain, footprint, IDENTITY, MAX_FOOTPRINT } from './mapping.js';
import type { AnyRecipe, Read, Stage } from './recipe.js';

/** By size, so that a picture is reduced once however many readers want it small. */
const pyramids = new WeakMap<AnyRecipe, Record<string, Stage>>();

const lastConverted = new WeakMap<AnyRecipe, Stage>();

const spansOf = ({ map = IDENTITY, recipe }: Read, size: Size): Size => footprint(map, size, recipe.size);

/** The read, with halvings under it until one bilinear tap for each pixel of `size` skips none of its input. */
export function downsampled(read: Read, size: Size, presents?: boolean): Read {
  const spans = spansOf(read, size);
  if (Math.max(...spans) <= MAX_FOOTPRINT) return read;
  const halve = (axis: 0 | 1): number =>
    Math.max(1, Math.ceil((spans[axis] * size[axis]) / (spans[axis] > MAX_FOOTPRINT ? 2 : 1) - 1e-6));
  const half: Size = [halve(0), halve(1)];
  const { fullSize, content } = read.recipe;
  const copy = { kind: 'stage', name: 'halve', alpha: 'premultiplied', helpers: [], uniforms: {} } as const;
  let recipe: Stage = { ...copy, size: half, fullSize, content, reads: [read], rescaling: 'never', presents };
  if (presents && !read.map) {
    const levels = pyramids.get(read.recipe) ?? {};
    pyramids.set(read.recipe, levels);
    recipe = levels[half.join()] ??= recipe;
  }
  return downsampled({ name: read.name, recipe }, size, presents);
}

/**
 * The conversion of an opaque 4:2:0 frame, shrunk toward `shown` by up to 4× in its own draw. Chroma is half size
 * already, so only luma needs more than one tap, which is far less work than a halving. Any other image stays as it is.
 */
export function convertedSmall(image: AnyRecipe, shown: Size): AnyRecipe {
  const isAffine = image.kind === 'stage' && image.repeatable && image.rescaling === 'always';
  if (!isAffine || image.reads.length !== 2 || image.content !== 'opaque') return image;
  const side = (axis: 0 | 1): number => Math.max(shown[axis], Math.ceil(image.size[axis] / 4));
  const size: Size = [side(0), side(1)];
  if (sameNumbers(lastConverted.get(image)?.size, size)) return lastConverted.get(image)!;
  const [luma, chroma] = image.reads as [Read, Read];
  if (Math.min(...spansOf(luma, size)) <= MAX_FOOTPRINT || Math.max(...spansOf(chroma, size)) > MAX_FOOTPRINT)
    return image;
  // One in the middle of each quarter of the pixel.
  const quarters = [0, 1, 2, 3].map((index): Read => {
    const [x, y] = [index & 1 ? 0.25 : -0.25, index & 2 ? 0.25 : -0.25];
    const map = chain([1, 0, 0, 1, x / size[0], y / size[1]], luma.map ?? IDENTITY);
    return { ...luma, name: luma.name + index, map };
  });
  const glsl = `vec4 ${luma.name} = 0.25 * (${quarters.map(({ name }) => name).join(' + ')});\n${image.glsl}`;
  const reads = [...quarters, chroma];
  return lastConverted
    .set(image, { ...image, size, glsl, reads, rescaling: 'never', repeatable: false })
    .get(image)!;
}
