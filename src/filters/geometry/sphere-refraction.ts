import { planSphere, SPHERE_PARAMS, THROUGH_SPHERE } from './sphere.js';
import { defineWarp } from './warp.js';

/** The image upside down in a crystal ball, on a transparent ground. */
export const sphereRefraction = defineWarp({
  name: 'sphereRefraction',
  params: SPHERE_PARAMS,
  uncovers: true,
  plan: (params, aspect) => planSphere(params, aspect, 0.5),
  glsl: `${THROUGH_SPHERE}
    return color;`,
});
