import { defineFilter } from '../../core/filter/define-filter.js';

/** Changes saturation in proportion to how much a colour has, and keeps its largest channel. */
export const vibrance = defineFilter({
  name: 'vibrance',
  params: { vibrance: { type: 'number', default: 0, range: [-1.2, 1.2] } },
  glsl: `vec3 below = image.rgb - max(max(image.r, image.g), image.b);
    return image.rgb - below * (vibrance * (below.r + below.g + below.b));`,
});
