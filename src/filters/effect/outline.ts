import { defineFilter } from '../../core/filter/define-filter.js';
import { draw } from '../../core/recipe/draw.js';
import { scaleOf } from '../../core/recipe/recipe.js';
import { jumpFlood, OFFSETS, PACKED } from '../stylize/jump-flood.js';
import { GROW, paintBehind, withRoom } from './surround.js';

/** Edges are placed to this fraction of a pixel. */
const UNIT = 16;

// A pixel's alpha says how far past its centre the shape's edge lies, and its neighbours say which way.
const EDGE = `float cover = image(uv).a;
  if (cover < 0.25) return vec4(0.0);
  vec2 across = vec2(1.0 / imageSize.x, 0.0), down = vec2(0.0, 1.0 / imageSize.y);
  vec2 outward = vec2(image(uv - across).a - image(uv + across).a, image(uv - down).a - image(uv + down).a);
  return packOffset(outward / max(length(outward), 0.25) * (cover - 0.5) * ${UNIT}.0);`;

/**
 * Draws a border of even width round the image's shape, as on a sticker.
 *
 * The shape is whatever has an alpha of at least a quarter. The border's corners are round.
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
    const inputs = { image: { image, reach: 1, sampling: { filter: 'nearest' } } } as const;
    const edges = draw({ ...PACKED, name: 'outline (edges)', inputs, glsl: EDGE });
    return paintBehind(image, color, {
      name: 'outline',
      inputs: { nearest: jumpFlood(edges, width, UNIT) },
      rescaling: 'never',
      helpers: [OFFSETS],
      uniforms: { width },
      glsl: `min(width + 0.5 - length(unpackOffset(nearest)) / ${UNIT}.0, 2.0 * width)`,
    });
  },
});
