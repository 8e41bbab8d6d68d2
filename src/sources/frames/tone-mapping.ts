import type { HdrTransfer } from '../../media/frames/frame-shape.js';

/** BT.2408's level for white paper and graphics in HDR, in cd/m². It is the unit of light here. */
const REFERENCE_WHITE = 203;
/** What is this bright, or brighter, comes out at full level. HLG is graded for it, and so is most PQ. */
const PEAK = 1000 / REFERENCE_WHITE;
/** Light up to this level is left alone, so faces and shadows look as they were graded. */
const KNEE = 0.5;

/** BT.2100's curves, from signal to light. HLG's gives the scene's light, and `hlgToDisplay` must follow. */
const TO_LINEAR: Record<HdrTransfer, string> = {
  pq: `vec3 pqToLinear(vec3 signal) {
  vec3 p = pow(clamp(signal, 1e-6, 1.0), vec3(1.0 / 78.84375));
  vec3 ratio = max(p - 0.8359375, 1e-9) / (18.8515625 - 18.6875 * p);
  return pow(ratio, vec3(1.0 / 0.1593017578125)) * ${(10000 / REFERENCE_WHITE).toFixed(6)};
}`,
  hlg: `vec3 hlgToLinear(vec3 signal) {
  vec3 s = clamp(signal, 0.0, 1.0);
  return mix(s * s / 3.0, (exp((s - 0.55991073) / 0.17883277) + 0.28466892) / 12.0, step(0.5, s));
}
vec3 hlgToDisplay(vec3 scene) {
  return scene * pow(max(dot(scene, vec3(0.2126, 0.7152, 0.0722)), 1e-6), 0.2) * ${PEAK.toFixed(6)};
}`,
};

// Above the knee, a Reinhard curve that starts with slope 1 and reaches 1 at the peak. Scaling all three
// channels by what the largest needs keeps hue and saturation.
const ROLL_OFF = `vec3 rollOff(vec3 light) {
  float top = max(max(light.r, light.g), max(light.b, ${KNEE.toFixed(6)}));
  float over = (min(top, ${PEAK.toFixed(6)}) - ${KNEE.toFixed(6)}) / ${(1 - KNEE).toFixed(6)};
  float eased = over * (1.0 + over * ${(((1 - KNEE) / (PEAK - KNEE)) ** 2).toFixed(8)}) / (1.0 + over);
  return light * (mix(${KNEE.toFixed(6)}, 1.0, eased) / top);
}`;

export function toneMappingHelpers(transfer: HdrTransfer): string[] {
  return [TO_LINEAR[transfer], ROLL_OFF];
}

/** GLSL for the linear light, up to 1, that shows an HDR signal. `toSpace` wraps linear light in the change of gamut. */
export function toneMapped(
  transfer: HdrTransfer,
  signal: string,
  toSpace: (light: string) => string,
): string {
  const light =
    transfer === 'pq'
      ? toSpace(`pqToLinear(${signal})`)
      : `hlgToDisplay(${toSpace(`hlgToLinear(${signal})`)})`;
  return `rollOff(${light})`;
}
