import { defineFilter } from '../../core/index.js';
import { CENTER } from '../geometry/warp.js';
import { rampOf } from '../ramp.js';
import { gradientOver } from './gradient.js';

/** A mask of its input's size that is white in a circle or an ellipse, and fades smoothly to black at its rim. */
export const radialGradient = defineFilter({
  name: 'radialGradient',
  params: {
    /** In 0…1 of the image. */
    center: CENTER,
    /** As a share of the image's width. */
    radius: { type: 'number', default: 0.3, range: [0, 1], limits: [0, 100] },
    /** The ellipse's height over its width. */
    aspectRatio: { type: 'number', default: 1, range: [0.2, 5], limits: [0.01, 100] },
    /** Turns the ellipse clockwise. */
    angle: { type: 'number', default: 0, range: [-90, 90], unit: 'degrees' },
    /** The share of the radius over which it fades. */
    feather: { type: 'number', default: 0.5, range: [0, 1], limits: [0, 1] },
  },
  build({ center, radius, aspectRatio, angle, feather }, [image]) {
    const radians = (angle * Math.PI) / 180;
    const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
    const uniforms = {
      origin: center,
      across: [cos, sin],
      down: [-sin / aspectRatio, cos / aspectRatio],
      edges: rampOf(radius * (1 - feather), radius),
    };
    const white = '1.0 - smoothRamp(length(vec2(dot(place, across), dot(place, down))), edges)';
    return gradientOver(image, 'radialGradient', uniforms, white);
  },
});
