import type { Params } from '../../base/params.js';
import { literal } from '../../color/glsl.js';
import type { Uniform, Uniforms } from '../../core/index.js';
import { SLIDER } from './slider.js';

export const MIXER_PARAMS = {
  /** Turns red towards orange, or below 0 towards magenta. */
  redHue: SLIDER,
  /** How strong red is. */
  redSaturation: SLIDER,
  /** How light red is. */
  redLightness: SLIDER,
  /** Turns orange towards yellow, or below 0 towards red. */
  orangeHue: SLIDER,
  /** How strong orange is. */
  orangeSaturation: SLIDER,
  /** How light orange is. */
  orangeLightness: SLIDER,
  /** Turns yellow towards green, or below 0 towards orange. */
  yellowHue: SLIDER,
  /** How strong yellow is. */
  yellowSaturation: SLIDER,
  /** How light yellow is. */
  yellowLightness: SLIDER,
  /** Turns green towards aqua, or below 0 towards yellow. */
  greenHue: SLIDER,
  /** How strong green is. */
  greenSaturation: SLIDER,
  /** How light green is. */
  greenLightness: SLIDER,
  /** Turns aqua towards blue, or below 0 towards green. */
  aquaHue: SLIDER,
  /** How strong aqua is. */
  aquaSaturation: SLIDER,
  /** How light aqua is. */
  aquaLightness: SLIDER,
  /** Turns blue towards purple, or below 0 towards aqua. */
  blueHue: SLIDER,
  /** How strong blue is. */
  blueSaturation: SLIDER,
  /** How light blue is. */
  blueLightness: SLIDER,
  /** Turns purple towards magenta, or below 0 towards blue. */
  purpleHue: SLIDER,
  /** How strong purple is. */
  purpleSaturation: SLIDER,
  /** How light purple is. */
  purpleLightness: SLIDER,
  /** Turns magenta towards red, or below 0 towards purple. */
  magentaHue: SLIDER,
  /** How strong magenta is. */
  magentaSaturation: SLIDER,
  /** How light magenta is. */
  magentaLightness: SLIDER,
} as const;

const COLORS = ['red', 'orange', 'yellow', 'green', 'aqua', 'blue', 'purple', 'magenta'] as const;

/** The hue of each colour, and of red again, in sixths of the circle. */
const HUES = [0, 0.5, 1, 2, 3, 4, 4.5, 5, 6];

/** What a slider at 1 does: it turns by 30°, doubles the saturation, or lightens by about a stop. */
const STRENGTHS = { Hue: 0.5, Saturation: 1, Lightness: 0.4 } as const;

/**
 * GLSL that turns `hue` into `vec3 mixer`, the turn, the factor on saturation and the change of lightness there, and `float halfOrange`,
 * half that colour's share in them. Each runs straight from one colour's setting to the next, so it is a sum of hinges.
 */
export function mixerGlsl(): string {
  const hinges = (first: number): string =>
    `max(vec4(hue), ${literal('vec4', HUES.slice(first, first + 4))})`;
  const sums = Object.keys(STRENGTHS).map((name) => `dot(warm, warm${name}) + dot(cool, cool${name})`);
  return `vec4 warm = ${hinges(0)}, cool = ${hinges(4)};
    warm.x = hue;
    vec3 mixer = mixerOffset + vec3(${sums.join(', ')});
    float halfOrange = hue + warm.z - 2.0 * warm.y;`;
}

export function mixerUniforms(params: Params<typeof MIXER_PARAMS>, saturation: number): Uniforms {
  const mixerOffset: number[] = [];
  const uniforms: Record<string, Uniform> = { mixerOffset };
  for (const name of Object.keys(STRENGTHS) as (keyof typeof STRENGTHS)[]) {
    const settings = [...COLORS, COLORS[0]].map((color) => {
      const change = params[`${color}${name}`] * STRENGTHS[name];
      return name === 'Saturation' ? (1 + change) * (1 + saturation) : change;
    });
    const slopes = COLORS.map((_, at) => (settings[at + 1]! - settings[at]!) / (HUES[at + 1]! - HUES[at]!));
    const bends = slopes.map((slope, at) => slope - (slopes[at - 1] ?? 0));
    mixerOffset.push(bends.reduce((offset, bend, at) => offset - bend * HUES[at]!, settings[0]!));
    uniforms[`warm${name}`] = bends.slice(0, 4);
    uniforms[`cool${name}`] = bends.slice(4);
  }
  return uniforms;
}
