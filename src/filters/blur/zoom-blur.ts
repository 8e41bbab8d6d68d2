import { scaledAbout } from '../geometry/bounds.js';
import { CENTER, defineWarp } from '../geometry/warp.js';
import { lineMean, OUTERMOST } from './nine-taps.js';

/** Smears the image along the rays from a point. */
export const zoomBlur = defineWarp({
  name: 'zoomBlur',
  params: {
    /** The distance between its nine taps, in hundredths of the way to the centre. */
    blurSize: { type: 'number', default: 1, range: [0, 5] },
    /** Where the rays meet. */
    blurCenter: CENTER,
  },
  plan: ({ blurSize, blurCenter: center }) => ({
    uniforms: { center, share: blurSize / 100 },
    reach: (area) =>
      scaledAbout(
        center,
        area,
        [-OUTERMOST, OUTERMOST].map((tap) => 1 + (tap * blurSize) / 100),
      ),
  }),
  glsl: `vec2 stride = (center - uv) * share;
    return ${lineMean('image')};`,
});
