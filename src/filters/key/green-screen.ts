import { vec3 } from 'gl-matrix';
import { defineFilter, type Uniforms } from '../../core/index.js';
import type { Color } from '../../base/geometry.js';
import { RAMP, rampOf } from '../ramp.js';
import { applyKey, MATTE_PARAMS } from './matte.js';

/** Chroma that a camera's noise gives a grey. So much never counts as the screen's. */
const NOISE = 2 / 255;

/**
 * Down to this share of the key's brightness, a shadow counts as much as the key itself. Below, it counts
 * ever less, or black cloth with some spill on it would pass for a deep shadow.
 */
const FULL_SHADOW = 0.8;

// `along` and `across` are unit vectors at right angles to grey, so a grey has no part in either.
const SCREEN = `float screenChroma(vec3 color, vec3 along, vec3 across, float narrowness) {
  return dot(color, along) - narrowness * abs(dot(color, across));
}
float screenShare(vec3 color, vec3 along, vec3 across, float noise, float darkest) {
  return (screenChroma(color, along, across, 1.0) - noise) / max(max(color.r, color.g), max(color.b, darkest));
}`;

/**
 * Keys out a screen of any colour, shadows included, and takes its light off the subject. It measures how
 * saturated a pixel is in the key's hue, so black, white and grey stay at any setting.
 *
 * Heavy spill on dark cloth can still look like a deep shadow.
 */
export const greenScreen = defineFilter({
  name: 'greenScreen',
  params: {
    /** {@link pickKeyColor} finds it. The default is green cloth as a camera sees it. A grey keys nothing. */
    keyColor: { type: 'color', default: [0.25, 0.65, 0.3] },
    /** How much paler than the key, or off its hue, a pixel may be and still vanish. */
    tolerance: { type: 'number', default: 0.55, range: [0, 1], limits: [0, 1] },
    /** How far from there towards grey pixels are translucent. */
    softness: { type: 'number', default: 0.3, range: [0, 1], limits: [0, 1] },
    /** How much of the screen's light to take off colours within 60° of its hue. */
    spillRemoval: { type: 'number', default: 1, range: [0, 1], limits: [0, 1] },
    ...MATTE_PARAMS,
  },
  build: (params, [image], tools) =>
    applyKey(
      image,
      {
        name: 'greenScreen',
        alpha: 'straight',
        helpers: [RAMP, SCREEN],
        uniforms: uniformsFor(params.keyColor, params),
        keep: '1.0 - smoothRamp(screenShare(image.rgb, along, across, noise, darkest), edges)',
        // The key takes hues within 45° of its own. Spill is taken from those within 60°.
        result:
          'vec4(max(image.rgb - spill * max(screenChroma(image.rgb, along, across, 0.57735), 0.0), 0.0), image.a * keep)',
      },
      params,
      tools,
    ),
});

function uniformsFor(
  [red, green, blue]: Color,
  { tolerance, softness, spillRemoval }: Record<'tolerance' | 'softness' | 'spillRemoval', number>,
): Uniforms {
  const grey = (red + green + blue) / 3;
  const chroma: vec3 = [red - grey, green - grey, blue - grey];
  const strength = vec3.length(chroma) - NOISE;
  const along = strength > NOISE ? vec3.normalize([], chroma) : [0, 0, 0];
  const brightness = Math.max(red, green, blue, NOISE);
  // A hair under the key's own share, so that the key itself vanishes at no tolerance.
  const clear = ((1 - tolerance) * 0.999 * Math.max(strength, 0)) / brightness;
  return {
    along,
    across: vec3.normalize([], vec3.cross([], along, [1, 1, 1])),
    noise: NOISE,
    darkest: FULL_SHADOW * brightness,
    edges: rampOf(clear * (1 - softness), clear),
    // The screen's light, without its white: taking green's away lowers green alone.
    spill: Array.from(along, (part) => (part - Math.min(...along)) * spillRemoval),
  };
}
