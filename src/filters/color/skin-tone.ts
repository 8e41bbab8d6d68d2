import { defineFilter } from '../../core/index.js';

/** Shifts the colours of skin towards pink, green or orange, and leaves other hues alone. */
export const skinTone = defineFilter({
  name: 'skinTone',
  params: {
    /** Towards pink below 0, and towards `upperSkinToneColor` above. */
    skinToneAdjust: { type: 'number', default: 0, range: [-1, 1] },
    /** The hue that counts as skin. */
    skinHue: { type: 'number', default: 0.05, range: [0, 1], unit: 'turns' },
    /** The higher, the narrower the band of hues. */
    skinHueThreshold: { type: 'number', default: 40, range: [0, 100], limits: [0, 1e6] },
    /** How far a full adjustment turns it. */
    maxHueShift: { type: 'number', default: 0.25, range: [0, 0.5], unit: 'turns' },
    /** How far a full adjustment towards orange saturates it. */
    maxSaturationShift: { type: 'number', default: 0.4, range: [0, 1] },
    /** Green turns the hue, and orange saturates it. */
    upperSkinToneColor: { type: 'choice', options: ['green', 'orange'], default: 'green' },
  },
  uniforms({ skinToneAdjust: adjust, skinHue, skinHueThreshold, ...params }) {
    const saturates = params.upperSkinToneColor === 'orange' && adjust > 0;
    const shift = saturates ? [0, adjust * params.maxSaturationShift] : [adjust * params.maxHueShift, 0];
    return { shift, skinHue, falloff: -4 * skinHueThreshold * Math.LOG2E };
  },
  // A grey has no hue to strengthen, so the gain in saturation fades out below a saturation of 0.1.
  glsl: `vec3 c = image.rgb;
    float value = max(max(c.r, c.g), c.b), chroma = value - min(min(c.r, c.g), c.b);
    vec2 sector = mix(vec2(c.r - c.g, 4.0 / 6.0), vec2(c.b - c.r, 2.0 / 6.0), bvec2(c.g == value));
    sector = mix(sector, vec2(c.g - c.b, 0.0), bvec2(c.r == value));
    float hue = sector.x / (6.0 * chroma + 1e-9) + sector.y, away = hue - skinHue;
    away -= roundEven(away);
    vec2 change = shift * exp2(away * away * falloff);
    vec3 apart = abs(6.0 * fract(hue + change.x) - vec3(3.0, 2.0, 4.0));
    vec3 lack = clamp(vec3(2.0 - apart.r, apart.gb - 1.0), 0.0, 1.0);
    return value - (chroma + change.y * min(value, 10.0 * chroma)) * lack;`,
});
