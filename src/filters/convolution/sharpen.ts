import { defineFilter } from '../../core/index.js';
import { convolved, VISIBLE } from './kernel.js';
import { neighbourhood } from './neighbourhood.js';

/** Pushes each pixel away from its four neighbours. */
export const sharpen = defineFilter({
  name: 'sharpen',
  params: {
    /** 0 changes nothing. */
    sharpness: { type: 'number', default: 0, range: [-4, 4] },
  },
  build: ({ sharpness }, [image]) =>
    neighbourhood(
      image,
      {},
      {
        name: 'sharpen',
        alpha: 'kept',
        helpers: [VISIBLE],
        uniforms: { sharpness },
        glsl: `return here.rgb + sharpness * (${convolved([0, -1, 0, -1, 4, -1, 0, -1, 0])});`,
      },
    ),
});
