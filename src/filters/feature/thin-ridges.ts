import type { Recipe } from '../../core/index.js';
import { neighbourhood, type Spacing } from '../convolution/neighbourhood.js';
import { RAMP, rampOf } from '../ramp.js';
import { sobelOfRed } from './directional-sobel-edge-detection.js';

/** The ridges of the gradient of red, one pixel wide, from black at the `lower` size to white at the `upper`. */
export function thinRidges(image: Recipe, spacing: Spacing, lower: number, upper: number): Recipe {
  return ridgesOf(slopesOf(image, spacing), lower, upper);
}

/**
 * A gradient can reach √20, and cut off at 1 a strong edge would be a plateau with no ridge. So red holds its size
 * up to 1, and green the rest. Blue numbers the neighbour that it points to.
 */
function slopesOf(image: Recipe, spacing: Spacing): Recipe {
  return neighbourhood(image, spacing, {
    name: 'cannyEdgeDetection (slopes)',
    glsl: `${sobelOfRed()}
      return vec4(clamp(vec2(size, (size - 1.0) / 3.5), 0.0, 1.0), dot(direction + 1.0, vec2(1.0, 3.0)) / 8.0, 1.0);`,
  });
}

/** An edge between two pixels is as steep on both, and goes to the lighter. */
function ridgesOf(slopes: Recipe, lower: number, upper: number): Recipe {
  return neighbourhood(
    slopes,
    {},
    {
      name: 'cannyEdgeDetection (ridges)',
      ranks: true,
      helpers: [RAMP],
      uniforms: { edges: rampOf(lower, Math.max(lower, upper)) },
      only: 'here.r > edges.x',
      glsl: `float neighbour = round(here.b * 8.0), row = floor((neighbour + 0.5) / 3.0), size = here.r + here.g;
        vec2 across = (vec2(neighbour - 3.0 * row, row) - 1.0) * spacing;
        vec4 lighter = image(uv + across), darker = image(uv - across);
        return vec4(smoothRamp(here.r, edges) * float(size > lighter.r + lighter.g && size >= darker.r + darker.g));`,
    },
  );
}
