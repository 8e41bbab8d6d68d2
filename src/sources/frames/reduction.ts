import { sameNumbers, type Size } from '../../base/geometry.js';
import {
  chain,
  footprint,
  IDENTITY,
  MAX_FOOTPRINT,
  Version,
  type Read,
  type Stage,
} from '../../core/index.js';

/**
 * Lets the conversion of an opaque 4:2:0 frame shrink it by up to 4× in one draw. Chroma is half size already, so
 * only luma needs more than one read. That is far less work than converting to a halved copy and reading it back.
 */
export function reducible(conversion: Stage): Stage {
  const { reads, content, rescaling } = conversion;
  if (reads.length !== 2 || content !== 'opaque' || rescaling !== 'always') return conversion;
  /** Kept, so that displays of one size share it. */
  let last: Stage | undefined;
  function reducedToward(shown: Size): Stage | undefined {
    const side = (axis: 0 | 1): number => Math.max(shown[axis], Math.ceil(conversion.size[axis] / 4));
    const size: Size = [side(0), side(1)];
    return sameNumbers(last?.size, size) ? last : (last = reduced(conversion, size));
  }
  return { ...conversion, reducedToward };
}

function reduced(conversion: Stage, size: Size): Stage | undefined {
  const [luma, chroma] = conversion.reads as [Read, Read];
  const spansOf = ({ map = IDENTITY, recipe }: Read): Size => footprint(map, size, recipe.size);
  const suits =
    spansOf(luma).every((span) => span > MAX_FOOTPRINT) &&
    spansOf(chroma).every((span) => span <= MAX_FOOTPRINT);
  if (!suits) return;
  // One in the middle of each quarter of the pixel.
  const quarters = [0, 1, 2, 3].map((index): Read => {
    const [x, y] = [index & 1 ? 0.25 : -0.25, index & 2 ? 0.25 : -0.25];
    const map = chain([1, 0, 0, 1, x / size[0], y / size[1]], luma.map ?? IDENTITY);
    return { ...luma, name: luma.name + index, map };
  });
  return {
    ...conversion,
    size,
    version: new Version(),
    reads: [...quarters, chroma],
    glsl: `vec4 ${luma.name} = 0.25 * (${quarters.map(({ name }) => name).join(' + ')});\n${conversion.glsl}`,
    rescaling: 'never',
    repeatable: false,
  };
}
