import { scaleSize } from '../../base/geometry.js';
import { defineFilter, draw, type Recipe } from '../../core/index.js';
import { shortcuts } from '../../readback/letterbox.js';
import { historyOf, type History } from '../temporal/history.js';
import { reduced } from './reduced.js';

/** The longer side at which the edge is looked for. Only the last step runs at the picture's size. */
const WORKING_SIDE = 320;

// Each pixel near the edge takes the mask of those around it that have its colour. The taps lie on a sunflower's
// spiral, which covers a disc evenly.
const SNAP = `vec4 own = guide(uv);
vec4 around = vec4(guide(uv + span * vec2(0.7, 0.7)).a, guide(uv + span * vec2(-0.7, 0.7)).a,
  guide(uv + span * vec2(0.7, -0.7)).a, guide(uv + span * vec2(-0.7, -0.7)).a);
float mean = (own.a + dot(around, vec4(1.0))) / 5.0;
if (mean < 0.01 || mean > 0.99) return vec4(own.rgb, step(0.5, mean));
vec2 votes = 0.05 * vec2(own.a, 1.0), turn = vec2(1.0, 0.0);
for (float tap = 0.5; tap < TAPS; tap++) {
  turn = mat2(-0.73737, 0.67549, -0.67549, -0.73737) * turn;
  vec4 other = guide(uv + span * turn * sqrt(tap / TAPS));
  float sureness = 0.05 + abs(2.0 * other.a - 1.0);
  votes += likeness(own, other, SPREAD) * sureness * vec2(other.a, 1.0);
}
float mask = smoothstep(0.3, 0.6, votes.x / votes.y);
// The past counts only where the picture has not changed, so what moves leaves no trail.
vec4 before = past(uv);
// Nor does it count unless the edge was near then too, which a level's distance from black and white records.
float kept = steadiness * likeness(own, before, 0.03) * step(abs(before.a - 0.5), 0.498);
return vec4(own.rgb, clamp(mix(mask, before.a, kept), 0.004, 0.996));`;

const SNAP_HELPERS = `const float TAPS = 24.0, SPREAD = 0.06;
// Close to a Gaussian.
float likeness(vec4 one, vec4 other, float spread) {
  vec3 apart = (one.rgb - other.rgb) / spread;
  float root = 1.0 / (1.0 + 0.125 * dot(apart, apart));
  root *= root;
  return root * root;
}`;

// A guided filter: near each pixel the mask is taken to be a linear function of colour, found by least squares.
// That function holds at full size too, where it finds the edge between the small pixels.
const FIT = `vec4 own = snapped(uv);
float across = snapped(uv + pixel).a + snapped(uv - pixel).a
  + snapped(uv + vec2(-pixel.x, pixel.y)).a + snapped(uv - vec2(-pixel.x, pixel.y)).a;
if (abs(across - 4.0 * own.a) < 0.02 && abs(own.a - 0.5) > 0.49) return encode(vec4(0.0, 0.0, 0.0, own.a));
vec4 mean = vec4(0.0), moments = vec4(0.0);
for (float y = -1.0; y < 1.5; y++) for (float x = -1.0; x < 1.5; x++) {
  vec4 other = snapped(uv + pixel * vec2(x, y)) - own;
  float weight = (2.0 - abs(x)) * (2.0 - abs(y)) / 16.0;
  mean += weight * other;
  moments += weight * vec4(other.rgb * other.a, dot(other.rgb, other.rgb));
}
vec3 slope = (moments.rgb - mean.rgb * mean.a) / (moments.a - dot(mean.rgb, mean.rgb) + 0.002);
// Rounded first, so that the offset makes up for it.
slope = round(clamp(slope, -3.5, 3.5) * 32.0) / 32.0;
mean += own;
return encode(vec4(slope, mean.a - dot(slope, mean.rgb - 0.5)));`;

/** The function's terms are kept in bytes, as 32nds. Every pixel of the picture reads them, and floats are slower. */
const CODING = `vec4 encode(vec4 terms) { return (32.0 * terms + 128.0) / 255.0; }
vec4 decode(vec4 bytes) { return bytes * (255.0 / 32.0) - 4.0; }`;

/** Every tap is of one whole pixel, which is quicker, and mixes no colours across the edge. */
const sampling = { filter: 'nearest' } as const;

const grey = (value: string): string => `return vec4(vec3(${value}), 1.0);`;

/** Colour, and in alpha the mask with its edge moved to the picture's. */
function snap(guide: Recipe, past: History, radius: number, steadiness: number): Recipe {
  const reach = radius * Math.max(...guide.size);
  return draw({
    name: 'refineMask (snap)',
    inputs: { guide: { image: guide, reach, sampling }, past: { image: past.image, reach: 0, sampling } },
    alpha: 'data',
    uniforms: {
      span: guide.size.map((side) => reach / side),
      steadiness: () => (past.filled ? steadiness : 0),
    },
    helpers: [SNAP_HELPERS],
    glsl: SNAP,
  });
}

/**
 * Makes a coarse mask, input 1, follow the edges of the picture, input 0. It gives a grey mask at the picture's size.
 *
 * From frame to frame it steadies the edge where the picture is still, and follows at once where it moves.
 */
export const refineMask = defineFilter({
  name: 'refineMask',
  params: {
    /** How far the true edge may lie from the mask's, as a share of the picture's longer side. */
    radius: { type: 'number', default: 0.025, range: [0, 0.05], limits: [0, 0.25] },
    /** The share of the last frame's mask that is kept where nothing has moved. */
    steadiness: { type: 'number', default: 0.6, range: [0, 0.9], limits: [0, 0.9] },
  },
  inputCount: 2,
  build({ radius, steadiness }, [image, mask], tools) {
    const size = scaleSize(image.size, Math.min(1, WORKING_SIDE / Math.max(...image.size)));
    const guide = draw({
      name: 'refineMask (guide)',
      size,
      fullSize: image.fullSize,
      inputs: { image: reduced(image, size), mask: reduced(mask, size) },
      alpha: 'data',
      glsl: 'return vec4(image.rgb, clamp(mask.r, 0.0, 1.0));',
    });
    const past = historyOf(tools, guide);
    const snapped = past.record(snap(guide, past, radius, steadiness));
    const fit = draw({
      name: 'refineMask (fit)',
      inputs: { snapped: { image: snapped, reach: 1, sampling } },
      alpha: 'data',
      format: 'rgba8',
      helpers: [CODING],
      uniforms: { pixel: size.map((side) => 1 / side) },
      glsl: FIT,
    });
    const step = { name: 'refineMask', alpha: 'premultiplied', opaque: true } as const;
    const refined = draw({
      ...step,
      inputs: { image, fit },
      helpers: [CODING],
      glsl: grey('clamp(2.5 * dot(decode(fit), vec4(image.rgb - 0.5, 1.0)) - 0.75, 0.0, 1.0)'),
    });
    // A reader that wants it small, as a blur does, is spared the drawing of it at full size.
    const small = draw({ ...step, inputs: { snapped }, rescaling: 'always', glsl: grey('snapped.a') });
    shortcuts.set(refined, (whole, [width]) => (width <= 1.5 * size[0] ? small : whole));
    return refined;
  },
});
