import { defineFilter, draw } from 'framepipe';
import { gaussianBlur } from 'framepipe/filters';

export const softFocus = defineFilter({
  name: 'softFocus',
  params: { amount: { type: 'number', default: 0.5, range: [0, 1] } },
  build({ amount }, [image], { apply }) {
    const soft = apply(gaussianBlur, { blurRadiusInPixels: 12 }, image);
    return draw({
      name: 'softFocus',
      inputs: { image, soft },
      uniforms: { amount },
      glsl: 'return mix(image.rgb, max(image.rgb, soft.rgb), amount);',
    });
  },
});
