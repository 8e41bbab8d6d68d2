import { defineFilter } from '../../core/filter/define-filter.js';

// A transparent neighbour has no colour to differ from, so a cut-out gets no bright rim.
const DIFFERENCE = `vec3 visibleDifference(vec4 here, vec4 there) {
  return (here.rgb - there.rgb) * min(there.a / max(here.a, 1e-4), 1.0);
}`;

/** Pushes each pixel away from its four neighbours. */
export const sharpen = defineFilter({
  name: 'sharpen',
  params: { sharpness: { type: 'number', default: 0, range: [-4, 4] } },
  inputs: { image: { reach: 1 } },
  helpers: [DIFFERENCE],
  glsl: `vec4 here = image(uv);
    vec2 across = vec2(imagePixel.x, 0.0), down = vec2(0.0, imagePixel.y);
    return here.rgb + sharpness * (
      visibleDifference(here, image(uv - across)) + visibleDifference(here, image(uv + across)) +
      visibleDifference(here, image(uv - down)) + visibleDifference(here, image(uv + down)));`,
});
