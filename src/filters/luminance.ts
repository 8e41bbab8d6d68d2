/** Declares `float luminance(vec3)`, with the weights that GPUImage uses. */
export const LUMINANCE = 'float luminance(vec3 color) { return dot(color, vec3(0.2125, 0.7154, 0.0721)); }';

/** The same weights, for work on the CPU. */
export const LUMINANCE_WEIGHTS = [0.2125, 0.7154, 0.0721] as const;
