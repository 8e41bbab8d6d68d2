import { defineFilter } from 'framepipe';

export const duotone = defineFilter({
  name: 'duotone',
  params: {
    dark: { type: 'color', default: [0.1, 0, 0.3] },
    light: { type: 'color', default: [1, 0.8, 0.4] },
  },
  glsl: `float level = dot(image.rgb, vec3(0.2126, 0.7152, 0.0722));
    return mix(dark.rgb, light.rgb, level);`,
});
