import { defineFilter } from 'framepipe';

export const colorFringe = defineFilter({
  name: 'colorFringe',
  params: {
    shift: { type: 'number', default: 4, range: [0, 20], unit: 'pixels' },
  },
  inputs: { image: { reach: ({ shift }) => Math.abs(shift) } },
  glsl: `vec2 aside = vec2(shift * imagePixel.x, 0.0);
    return vec3(image(uv - aside).r, image(uv).g, image(uv + aside).b);`,
});
