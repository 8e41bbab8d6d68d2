import type { Size } from '../../base/geometry.js';
import { footprint, IDENTITY, MAX_FOOTPRINT } from './mapping.js';
import type { AnyRecipe, Read, Stage } from './recipe.js';

/** By size, so that a picture is reduced once however many readers want it small. */
const pyramids = new WeakMap<AnyRecipe, Record<string, Stage>>();

export const spansOf = ({ map = IDENTITY, recipe }: Read, size: Size): Size =>
  footprint(map, size, recipe.size);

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
