import { defineFilter, scaleOf } from '../../core/index.js';

// Bayer's 8×8 matrix is his 2×2 one at three scales, each counting a quarter of the one before.
const BAYER = `float bayerThreshold(vec2 cell) {
  vec3 x = step(0.5, fract((cell.x + 0.5) * vec3(0.5, 0.25, 0.125)));
  vec3 y = step(0.5, fract((cell.y + 0.5) * vec3(0.5, 0.25, 0.125)));
  return (dot(2.0 * abs(x - y) + y, vec3(16.0, 4.0, 1.0)) + 0.5) / 64.0;
}`;

/**
 * Reduces each channel to a few levels, in an ordered pattern that keeps the mean and holds still on video.
 *
 * The pattern is Bayer's, of 8×8 dots.
 */
export const dither = defineFilter({
  name: 'dither',
  params: {
    /** How many each channel keeps. */
    levels: { type: 'integer', default: 4, range: [2, 32], limits: [2, 256] },
    /** The side of one dot. */
    dotSize: { type: 'integer', default: 1, range: [1, 8], limits: [1, 1000], unit: 'pixels' },
  },
  rescaling: 'never',
  helpers: [BAYER],
  uniforms({ levels, dotSize }, [image]) {
    // A preview's pixel that spans several dots shows their mean, which has that many times the levels.
    const span = Math.max(1, 1 / (dotSize * scaleOf(image)));
    return {
      steps: (levels - 1) * Math.round(span ** 2),
      dots: image.fullSize.map((side) => side / dotSize / span),
    };
  },
  glsl: 'return floor(image.rgb * steps + bayerThreshold(floor(uv * dots))) / steps;',
});
