import { planSphere, SPHERE_PARAMS, THROUGH_SPHERE } from './sphere.js';
import { defineWarp } from './warp.js';

/** The image upright in a glass ball with a bright rim and a highlight, on a transparent ground. */
export const glassSphere = defineWarp({
  name: 'glassSphere',
  params: SPHERE_PARAMS,
  uncovers: true,
  plan: (params, aspect) => planSphere(params, aspect, -1),
  glsl: `${THROUGH_SPHERE}
    float rim = 2.5 * (1.0 - sqrt(sqrt(normal.z)));
    float facing = max(dot(normal, normalize(vec3(-0.5, 0.5, 1.0))), 1e-2);
    return color + rim + 0.8 * pow(facing, 15.0);`,
});
