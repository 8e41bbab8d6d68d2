import { defineFilter } from '../../core/index.js';
import { SIGMA } from '../blur/sigma.js';
import { blurredShape, GROW, paintBehind, FADE_OUT, withRoom } from './surround.js';

/** Puts a soft halo of one colour round the image's shape. */
export const glow = defineFilter({
  name: 'glow',
  params: {
    /** How far the halo spreads, as a σ. */
    blurRadiusInPixels: { ...SIGMA, default: 8 },
    /** The halo's colour. */
    color: { type: 'color', default: [1, 1, 1] },
    /** Multiplies the halo's alpha. At 2 it is solid where it meets a straight edge. */
    strength: { type: 'number', default: 2, range: [0, 4] },
    /** Adds a margin of 3σ. */
    grow: GROW,
  },
  build({ blurRadiusInPixels, color, strength, grow }, [input], { apply }) {
    const spread = FADE_OUT * blurRadiusInPixels;
    const image = withRoom(input, grow, [spread, spread], apply);
    const halo = blurredShape('glow', image, blurRadiusInPixels);
    return paintBehind(image, color, {
      name: 'glow',
      inputs: { halo },
      uniforms: { strength },
      glsl: 'halo.r * strength',
    });
  },
});
