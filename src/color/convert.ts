import { draw, type Recipe } from '../core/index.js';
import { gamutMatrix, type WorkingSpace } from '../media/color/gamut.js';
import { literal, MIRRORED_CURVE } from './glsl.js';

/** GLSL for the straight colour `color`, in another space. It needs `MIRRORED_CURVE` if the two differ. */
export function converted(color: string, from: WorkingSpace, to: WorkingSpace): string {
  if (from === to) return color;
  return `mirroredToSrgb(${literal('mat3', gamutMatrix(from, to))} * mirroredToLinear(${color}))`;
}

/** What each conversion was made from. */
const originals = new WeakMap<Recipe, Recipe>();

/**
 * The same colours in another space, as a stage that fuses. Converting a conversion back gives the very image that
 * it was made from, so a table or a mask that came in as sRGB keeps its exact numbers.
 */
export function convertSpace(image: Recipe, from: WorkingSpace, to: WorkingSpace): Recipe {
  if (from === to || image.content === 'data') return image;
  const original = originals.get(image);
  if (original) return original;
  const glsl = `return ${converted('image.rgb', from, to)};`;
  const conversion = draw({ name: `to ${to}`, inputs: { image }, helpers: MIRRORED_CURVE, glsl });
  if (from === 'srgb') originals.set(conversion, image);
  return conversion;
}

/** An image as it came into the graph, if that was as sRGB. A mask's channels mean something only there. */
export function unconverted(image: Recipe): Recipe {
  return originals.get(image) ?? image;
}
