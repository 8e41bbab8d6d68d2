import type { ParamSpec } from '../../base/params.js';

export const EDGE_STRENGTH = { type: 'number', default: 1, range: [0, 4] } as const satisfies ParamSpec;
export const EDGE_THRESHOLD = { type: 'number', default: 0.25, range: [0, 1] } as const satisfies ParamSpec;

/** GLSL for right minus left and below minus above. `middle` weights the nearest neighbours: 2 for Sobel, 1 for Prewitt. */
export function gradient(middle: 1 | 2, measure = (color: string) => `luminance((${color}).rgb)`): string {
  const across = `(upRight - upLeft) + ${middle}.0 * (right - left) + (downRight - downLeft)`;
  const down = `(downLeft - upLeft) + ${middle}.0 * (down - up) + (downRight - upRight)`;
  return `vec2(${measure(across)}, ${measure(down)})`;
}
