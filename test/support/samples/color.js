import { Picture } from 'framepipe';
import { generateTable } from 'framepipe/filters';
import { paint, smooth } from '../images.js';

const warm = ([red, green, blue]) => [red ** 0.7, green, blue ** 1.4];

const picture = (source, image) => Picture.load(image, { context: source.context });

/** A second input that differs from the first, so that the blend shows. */
const withTop = (params) => async (source) => ({
  params,
  inputs: [source, await picture(source, smooth(256, 256))],
});

const withDisc = (params) => async (source) => {
  const disc = paint(64, 64, (x, y) => Array(3).fill(40 * (28 - Math.hypot(x - 31.5, y - 31.5))));
  return { params, inputs: [source, await picture(source, disc)] };
};

const BLENDS =
  `normal sourceOver alpha dissolve add subtract multiply divide screen overlay hardLight softLight darken
  lighten colorBurn colorDodge linearBurn difference exclusion color luminosity hue saturation poisson`.split(
    /\s+/,
  );

const GREENISH = { colorToReplace: [0.3, 0.7, 0.3], thresholdSensitivity: 0.15 };

export const colorSamples = {
  brightness: { brightness: 0.2 },
  contrast: { contrast: 1.8 },
  exposure: { exposure: 0.7 },
  gamma: { gamma: 1.8 },
  saturation: { saturation: 1.8 },
  vibrance: { vibrance: 0.8 },
  rgb: { red: 1.2, green: 0.9, blue: 0.6 },
  opacity: { opacity: 0.5 },
  levels: { min: [0.1, 0.1, 0.05], gamma: [1.4, 1.2, 1], max: [0.9, 0.9, 0.95] },
  colorMatrix: {
    colorMatrix: [
      [0.2, 0.8, 0, 0],
      [0, 0.2, 0.8, 0],
      [0.8, 0, 0.2, 0],
      [0, 0, 0, 1],
    ],
  },
  hsb: { rotateHue: 60, adjustSaturation: 1.3 },
  whiteBalance: { temperature: 7500, tint: 40 },
  highlightShadow: { shadows: 0.8, highlights: 0.3 },
  highlightShadowTint: { shadowTintIntensity: 0.6, highlightTintIntensity: 0.6 },
  skinTone: { skinToneAdjust: -0.3 },
  posterize: { colorLevels: 4 },
  toneCurve: {
    rgbCompositeControlPoints: [
      [0, 0],
      [0.25, 0.15],
      [0.75, 0.85],
      [1, 1],
    ],
  },
  async lookup(source) {
    const tiles = paint(512, 512, (x, y) =>
      warm([x % 64, y % 64, (x >> 6) + 8 * (y >> 6)].map((entry) => entry / 63)).map((level) => 255 * level),
    );
    return { inputs: [source, await picture(source, tiles)] };
  },
  lut: () => ({ params: { table: generateTable(warm) } }),
  ...Object.fromEntries(BLENDS.map((mode) => [`${mode}Blend`, withTop({})])),
  chromaKey: GREENISH,
  chromaKeyBlend: withTop(GREENISH),
  greenScreen: { keyColor: [0.3, 0.7, 0.3] },
  lumaKey: { threshold: 0.35 },
  mask: withDisc({}),
  cutout: withDisc({ low: 0.3, high: 0.7 }),
};
