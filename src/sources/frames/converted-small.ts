import { sameNumbers, type Size } from '../../base/geometry.js';
import { chain, IDENTITY, MAX_FOOTPRINT, spansOf, type Read, type Stage } from '../../core/index.js';

/** So that displays of one size share it. */
const lastConverted = new WeakMap<Stage, Stage>();

/**
 * The conversion of an opaque 4:2:0 frame, shrunk toward `shown` by up to 4× in its own draw. Chroma is half size
 * already, so only luma needs more than one tap, which is far less work than a halving. Any other image stays as it is.
 */
export function convertedSmall(image: Stage, shown: Size): Stage {
  const isAffine = image.repeatable && image.rescaling === 'always';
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
