import { defineFilter } from '../../core/index.js';

/**
 * Changes saturation in proportion to how much a colour has, and keeps its largest channel.
 *
 * It acts most on saturated colours, as GPUImage's does and unlike Photoshop's.
 */
export const vibrance = defineFilter({
  name: 'vibrance',
  params: {
    /** 0 changes nothing. */
    vibrance: { type: 'number', default: 0, range: [-1.2, 1.2] },
  },
  glsl: `vec3 below = image.rgb - max(max(image.r, image.g), image.b);
    return image.rgb - below * (vibrance * (below.r + below.g + below.b));`,
});
