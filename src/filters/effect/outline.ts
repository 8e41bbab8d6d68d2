import { defineFilter, scaleOf } from '../../core/index.js';
import { GROW, paintBehind, withRoom } from './surround.js';
import { LEAST_ALPHA, widened } from './widened.js';

/**
 * Draws a border of even width round the image's shape, as on a sticker.
 *
 * The shape is whatever has an alpha of at least a quarter. The border's corners are round. One over 15
 * pixels wide needs float framebuffers.
 */
export const outline = defineFilter({
  name: 'outline',
  params: {
    /** The border's width. */
    width: { type: 'number', default: 3, range: [0, 40], limits: [0, 500], unit: 'pixels' },
    /** The border's colour. */
    color: { type: 'color', default: [1, 1, 1] },
    /** Adds a margin of that width. */
    grow: GROW,
  },
  build({ width: fullWidth, color, grow }, [input], { apply }) {
    const image = withRoom(input, grow, [fullWidth, fullWidth], apply);
    const width = fullWidth * scaleOf(input);
    return paintBehind(image, color, {
      name: 'outline',
      inputs: { wider: widened('outline', image, width) },
      rescaling: 'never',
      uniforms: { width },
      glsl: `min(max(wider.r, step(${LEAST_ALPHA}, image.a)), 2.0 * width)`,
    });
  },
});
