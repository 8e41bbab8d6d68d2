import { defineFilter, draw, scaleOf, type Recipe, type Uniform } from '../../core/index.js';
import { LUMINANCE } from '../luminance.js';

const TILE = 256;
/** A preview's pixel averages at most this many grains a side. Any more only make the grain fainter. */
const MAX_SPAN = 15;
/** Of two bilinear reads of the tile added together: 1/√12 for even noise, 2/3 for interpolating it, √2 for two. */
const DEVIATION = (Math.SQRT2 * (2 / 3)) / Math.sqrt(12);

const HASH = `vec4 grainNoise(vec2 cell) {
  uvec2 wrapped = uvec2(cell + ${TILE}.0) % ${TILE}u;
  uint bits = (wrapped.x + wrapped.y * ${TILE}u + 1u) * 0x9e3779b1u;
  bits = (bits ^ (bits >> 16)) * 0x85ebca6bu;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
  return vec4((uvec4(bits ^ (bits >> 16)) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0 - 0.5;
}`;

/** Film grain, strongest in the midtones. It is new in each frame, and the same for the same seed and time. */
export const grain = defineFilter({
  name: 'grain',
  params: {
    /** Its standard deviation on mid grey. */
    amount: { type: 'number', default: 0.04, range: [0, 0.2], limits: [0, 1] },
    /** The size of one grain. */
    size: { type: 'number', default: 1.5, range: [1, 8], limits: [1, 1000], unit: 'pixels' },
    /** From the same grain in every channel, at 0, to a different one in each. */
    chroma: { type: 'number', default: 0, range: [0, 1], limits: [0, 1] },
    /** Each gives another pattern. */
    seed: { type: 'integer', default: 0, range: [0, 100] },
  },
  build({ amount, size, chroma, seed }, [image]) {
    const span = Math.max(1, 1 / (size * scaleOf(image)));
    const boost = Math.max(1, span / 2);
    const gain = amount / DEVIATION / boost;
    const shift =
      (salt: number): Uniform =>
      ({ time }) =>
        scramble(seed, Math.round(time * 1000), salt);
    return draw({
      name: 'grain',
      inputs: {
        image,
        noise: { image: noiseTile(span, boost), reach: Infinity, sampling: { wrap: 'repeat' } },
      },
      helpers: [LUMINANCE],
      uniforms: {
        tiles: image.fullSize.map((side) => side / size / TILE),
        together: gain * Math.sqrt(1 - chroma ** 2),
        separate: gain * chroma,
        shiftX: shift(1),
        shiftY: shift(2),
      },
      // Two copies of the tile at unrelated angles never repeat together, and hide each other's grid.
      glsl: `vec2 at = uv * tiles, shift = vec2(shiftX, shiftY);
        vec4 sum = noise(mat2(0.9131, 0.4078, -0.4078, 0.9131) * at + shift) +
          noise(mat2(0.3902, 0.9207, -0.9207, 0.3902) * at - shift.yx) - 1.0;
        float light = clamp(luminance(image.rgb), 0.0, 1.0);
        return image.rgb + (sum.a * together + sum.rgb * separate) * 2.0 * sqrt(light * (1.0 - light));`,
    });
  },
});

/** Noise that tiles, averaged over `span` grains as a preview's pixel would, and stored `boost` times as strong. */
function noiseTile(span: number, boost: number): Recipe {
  const width = Math.min(span, MAX_SPAN);
  return draw({
    name: 'grain (noise)',
    size: [TILE, TILE],
    alpha: 'data',
    format: 'rgba8',
    helpers: [HASH],
    uniforms: { radius: Math.ceil((width - 1) / 2), edge: (width + 1) / 2, scale: boost / (width * span) },
    glsl: `vec4 sum = vec4(0.0);
      for (float y = -radius; y <= radius; y++) {
        for (float x = -radius; x <= radius; x++) {
          vec2 weight = min(edge - abs(vec2(x, y)), 1.0);
          sum += grainNoise(floor(uv * ${TILE}.0) + vec2(x, y)) * weight.x * weight.y;
        }
      }
      return 0.5 + sum * scale;`,
  });
}

/** A number from 0 to 1 that follows from some whole numbers and looks random. */
function scramble(...values: number[]): number {
  let bits = 0x9e3779b9;
  for (const value of values) {
    bits = Math.imul(bits ^ value, 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 15), 0xc2b2ae35);
    bits ^= bits >>> 13;
  }
  return (bits >>> 0) / 2 ** 32;
}
