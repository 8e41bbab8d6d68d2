/** Declares `float smoothRamp(float value, vec2 edges)`: a smoothstep between the edges that `rampOf` gives. */
export const RAMP = `float smoothRamp(float value, vec2 edges) {
  float t = clamp((value - edges.x) * edges.y, 0.0, 1.0);
  return t * t * (3.0 - 2.0 * t);
}`;

/** GLSL's own smoothstep is undefined for edges that meet or cross, and a slider can make them do either. */
export function rampOf(start: number, end: number): [start: number, slope: number] {
  return [start, 1 / (end - start || 1e-6)];
}
