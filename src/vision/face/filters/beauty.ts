import { defineFilter, draw, uniformsOf } from '../../../core/index.js';
import { EVENNESS, surroundingsOf } from '../../../filters/effect/evenness.js';
import { countFaces } from '../faces-image.js';
import { cropFaces, TEXELS_ACROSS_FACE } from './atlas.js';
import { COLORS, fan, fanGlsl, WARPS } from './beauty-glsl.js';
import { anywhere, drawnOnto, faceStep } from './face-step.js';
import { drawRegions } from './regions.js';

const AMOUNT = { type: 'number', default: 0, range: [0, 1], limits: [0, 1] } as const;

const PARAMS = {
  /** Evens out skin. It is the only one that is on by default. */
  smoothing: { ...AMOUNT, default: 0.6 },
  /** Lights the face's skin, as a lamp would, and keeps its hue. */
  brightening: AMOUNT,
  /** How much of `lipColor` the lips take. */
  lipstick: AMOUNT,
  /** The lips keep their own shading. */
  lipColor: { type: 'color', default: [0.75, 0.16, 0.24] },
  /** How much of `blushColor` the cheeks take. */
  blush: AMOUNT,
  /** The cheeks keep their own shading. */
  blushColor: { type: 'color', default: [0.95, 0.42, 0.45] },
  /** Draws the jaw in, by up to 4% of the face's width on each side. */
  slimming: AMOUNT,
  /** Makes the eyes up to a quarter larger. */
  eyeEnlargement: AMOUNT,
} as const;

/** The σ of the marks that smoothing removes, in face widths. */
const MARK_SIZE = 0.02;
const EDGE_THRESHOLD = 0.1;

/**
 * Retouches every face, and leaves the rest of the picture exactly as it is. Input 0 is the picture, and input 1 its
 * faces, from {@link trackFaces}.
 */
export const beauty = defineFilter({
  name: 'beauty',
  params: PARAMS,
  inputCount: 2,
  build(params, [picture, faces]) {
    const readsSkin = params.smoothing + params.brightening + params.lipstick + params.blush > 0;
    const warps = params.slimming + params.eyeEnlargement > 0;
    if (!countFaces('beauty', faces) || !(readsSkin || warps)) return picture;

    const subject = { picture, faces };
    const inputs: Record<string, ReturnType<typeof anywhere>> = { image: anywhere(picture) };
    if (readsSkin) {
      const crops = cropFaces('beauty (faces)', subject);
      const sigma = MARK_SIZE * TEXELS_ACROSS_FACE;
      const inAtlas = { around: surroundingsOf('beauty', crops, sigma, EDGE_THRESHOLD) };
      const around = draw({
        name: 'beauty (enlarge)',
        size: crops.size,
        fullSize: crops.fullSize,
        inputs: inAtlas,
      });
      const regions = drawRegions('beauty (regions)', subject);
      for (const [name, atlas] of Object.entries({ around, regions })) inputs[name] = anywhere(atlas);
    }
    const step = faceStep(subject, fan(readsSkin), {
      name: 'beauty',
      inputs,
      alpha: 'straight',
      helpers: [...EVENNESS, WARPS, COLORS],
      uniforms: { ...uniformsOf(PARAMS, params), contrastScale: 1 / EDGE_THRESHOLD },
      glsl: fanGlsl(readsSkin),
    });
    return drawnOnto(picture, step);
  },
});
