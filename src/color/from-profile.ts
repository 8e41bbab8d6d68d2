import { draw, type Recipe } from '../core/index.js';
import { fromXyz, product, type WorkingSpace } from '../media/color/gamut.js';
import { hasSrgbCurves, type ColorProfile } from '../media/color/profile.js';
import { convertSpace } from './convert.js';
import { Curves, THROUGH_CURVES } from './curves.js';
import { MIRRORED_CURVE } from './glsl.js';

/** Four to each 8-bit level, so that those are exact. */
const ENTRIES = 4 * 255 + 1;

function tabulated({ curves }: ColorProfile): Curves {
  const table = new Curves(ENTRIES);
  for (let entry = 0; entry < ENTRIES; entry++)
    table.set(
      entry,
      curves.map((curve) => curve(entry / (ENTRIES - 1))),
    );
  return table;
}

/** Gives the function that converts an image of these colours, as a stage that fuses. */
export function conversionFrom(
  colors: ColorProfile | WorkingSpace,
  to: WorkingSpace,
): (image: Recipe) => Recipe {
  if (typeof colors === 'string') return (image) => convertSpace(image, colors, to);
  const curves = hasSrgbCurves(colors) ? undefined : tabulated(colors);
  const uniforms = { gamut: product(fromXyz(to), colors.toXyz), lastEntry: ENTRIES - 1 };
  return (image) =>
    draw({
      name: `to ${to}`,
      inputs: curves ? { image, curves: curves.input } : { image },
      rescaling: 'onDisplay',
      helpers: MIRRORED_CURVE,
      uniforms,
      glsl: `vec3 color = image.rgb;
        ${curves ? THROUGH_CURVES : 'color = srgbToLinear(color);'}
        return mirroredToSrgb(gamut * color);`,
    });
}
