import { mixerGlsl } from './color-mixer.js';

// Tones are judged by `tone`, the square root of luminance, in which middle grey is 0.424. Each curve is a gain on
// it, and never falls, so tones keep their order. One gain on all three channels keeps the hue.

const EXPOSE = `vec3 light = balance * srgbToLinear(image.rgb);
  float tone = sqrt(max(dot(light, weights), 0.0)), gain = 1.0;`;

/** Shadows and highlights go by the tone of the pixel's surroundings, so texture keeps its contrast. */
const LOCAL_TONES = `float relief = unpackDetail(detail.r), around = max(tone - relief * toneScale, 0.0);
  float dark = max(1.0 - around * (1.0 / 0.7), 0.0), bright = max(around - 0.45, 0.0);
  gain += shadows * dark * dark * dark + highlights * bright * bright / ((bright + 0.5) * (bright + 0.45));
  gain *= max(1.0 + clarity * relief * max(1.0 - luminance(image.rgb), 0.0), 0.0);`;

const GLOBAL_TONES = `float level = min(tone * gain, 1.0), curve = 1.0 + contrast * (level - 0.424) * (1.0 - level);
  level *= curve;
  gain *= curve * (1.0 + whites * level * level);
  vec3 color = linearToSrgb(light * (gain * gain));`;

// From here on a colour is its hue, in sixths of the circle, and its highest and lowest channel.
const SPLIT = `float high = max(max(color.r, color.g), color.b), low = min(min(color.r, color.g), color.b);
  vec2 sector = color.r == high ? vec2(color.g < color.b ? 6.0 : 0.0, color.g - color.b)
    : color.g == high ? vec2(2.0, color.b - color.r) : vec2(4.0, color.r - color.g);
  float hue = sector.x + sector.y / max(high - low, 1e-9);`;

/** Vibrance spares what is vivid already, and half of it spares skin. */
const COLORS = `float vivid = min((high - low) / max(high, 0.1), 1.0), grey = sqrt(dot(color * color, weights));
  float strength = saturation * (1.0 + mixer.y) * (1.0 + vibrance * (1.0 - vivid) * (1.0 - 0.5 * orange));
  vec2 ends = (grey + (vec2(low, high) - grey) * strength) * (1.0 + mixer.z * vivid);
  float black = max(1.0 - ends.y, 0.0);
  ends += blacks * (black * black) * (black * black);
  hue += mixer.x;`;

/** Clipping the ends, not the channels, holds the hue. What was out of range already, in floats, may stay so. */
const JOIN = `ends = clamp(ends, min(min(image.r, image.g), min(image.b, 0.0)), max(max(image.r, image.g), max(image.b, 1.0)));
  vec3 pure = clamp(abs(fract(hue * (1.0 / 6.0) + vec3(0.0, 4.0, 2.0) / 6.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
  return ends.x + (ends.y - ends.x) * pure;`;

/** With `local`, it reads the input `detail`. */
export function developGlsl(local: boolean): string {
  return [EXPOSE, local ? LOCAL_TONES : '', GLOBAL_TONES, SPLIT, mixerGlsl(), COLORS, JOIN].join('\n');
}
