import { literal } from '../../color/glsl.js';
import type { BuildTools } from '../../core/index.js';
import { PRIMARIES, toXyz } from '../../media/color/gamut.js';
import { mixerGlsl } from './color-mixer.js';

// Tones are judged by `tone`, the square root of luminance, in which middle grey is 0.424. Each curve is a gain on
// it, and never falls, so tones keep their order. One gain on all three channels keeps the hue.
// A software rasteriser waits for each result in turn, so terms are grouped to keep the chain from read to write short.

const TO_LINEAR = { unorm8: 'bytesToLinear', float16: 'srgbToLinear' };

const expose = (toLinear: string): string => `vec3 linear = ${toLinear}(image.rgb), light = balance * linear;
  float tone = sqrt(max(dot(linear, balancedWeights), 0.0)), gain = 1.0;`;

/** The tone from which `shadows` does nothing. */
export const SHADOWS_END = 0.7;

/** Shadows and highlights go by the tone of the pixel's surroundings, so texture keeps its contrast. */
const localTones = (
  detail: string,
): string => `float relief = unpackDetail(${detail}.a), above = relief * toneScale;
  float dark = max(${SHADOWS_END} + above - tone, 0.0), bright = max(tone - (0.45 + above), 0.0);
  float crisp = 1.0 + clarity * relief * max(toneScale - tone, 0.0);
  gain = crisp + (shadows * dark) * (dark * dark) * crisp +
    (highlights * bright) * (bright * crisp) / ((bright + 0.5) * (bright + 0.45));`;

const GLOBAL_TONES = `float level = min(tone * gain, 1.0), curve = 1.0 + contrast * (level - 0.424) * (1.0 - level);
  gain = gain * curve + (whites * gain * (level * level) * curve) * (curve * curve);
  vec3 color = linearToSrgb(light * (gain * gain));`;

// From here on a colour is its hue, in sixths of the circle, and its highest and lowest channel.
const SPLIT = `float high = max(max(color.r, color.g), color.b), low = min(min(color.r, color.g), color.b);
  float chroma = high - low, side = 1.0 - 2.0 * step(color.b, color.g);
  float hue = 3.0 + 2.0 * side + side * (color.r - color.g - color.b + low) / (chroma + 1e-9);`;

/** Vibrance spares what is vivid already, and half of it spares skin. */
const COLORS = `float vivid = min(chroma / max(high, 0.1), 1.0), grey = sqrt(dot(color * color, weights));
  float strength = 1.0 + vibrance * (1.0 - vivid) * (1.0 - halfOrange);
  vec2 ends = (grey + (vec2(low, high) - grey) * strength * mixer.y) * (1.0 + mixer.z * vivid);
  float black = max(1.0 - ends.y, 0.0);
  ends += blacks * (black * black) * (black * black);
  hue += mixer.x;`;

/** What was out of range already, in floats, may stay so. */
const RANGE = {
  unorm8: '0.0, 1.0',
  float16: 'min(min(image.r, image.g), min(image.b, 0.0)), max(max(image.r, image.g), max(image.b, 1.0))',
};

/** Clipping the ends, not the channels, holds the hue. */
const join = (range: string): string => `ends = clamp(ends, ${range});
  vec3 pure = min(vec3(max(abs(hue - 3.0) - 1.0, 0.0), max(2.0 - abs(hue - vec2(2.0, 4.0)), max(vec2(hue - 6.0, -hue), 0.0))), 1.0);
  return vec4(ends.x + (ends.y - ends.x) * pure, image.a);`;

/** Each channel's share in luminance. */
export function luminanceWeights(colorSpace: BuildTools['colorSpace']): [number, number, number] {
  const xyz = toXyz(PRIMARIES[colorSpace]);
  return [xyz[1], xyz[4], xyz[7]];
}

/** `detail` names the input whose alpha holds that, if there is one. */
export function developGlsl(detail: string | undefined, { colorSpace, precision }: BuildTools): string {
  const weights = `const vec3 weights = ${literal('vec3', luminanceWeights(colorSpace))};`;
  return [
    weights,
    expose(TO_LINEAR[precision]),
    detail ? localTones(detail) : '',
    GLOBAL_TONES,
    SPLIT,
    mixerGlsl(),
    COLORS,
    join(RANGE[precision]),
  ].join('\n');
}
