import { NEIGHBOURS } from './neighbourhood.js';

/** A neighbour shows only as far as it is there, so a cut-out gets no rim from the nothing around it. */
export const VISIBLE = `vec3 visibleFrom(vec4 here, vec4 there) {
  return mix(here.rgb, there.rgb, min(there.a / max(here.a, 1e-4), 1.0));
}`;

/** GLSL for the weighted sum of the neighbours' colours. Weights go row by row, and those that are 0 are not read. */
export function convolved(weights: readonly (number | string)[]): string {
  return weights
    .flatMap((weight, index) =>
      weight ? [`float(${weight}) * visibleFrom(here, ${NEIGHBOURS[index]})`] : [],
    )
    .join(' + ');
}
