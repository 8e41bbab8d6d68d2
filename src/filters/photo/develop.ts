import { BYTE_CURVE, SRGB_CURVE } from '../../color/glsl.js';
import { defineFilter, draw } from '../../core/index.js';
import { MIXER_PARAMS, mixerUniforms } from './color-mixer.js';
import { compilingAhead } from '../compile-ahead.js';
import { developGlsl, luminanceWeights, SHADOWS_END } from './develop-glsl.js';
import { whiteBalanceMatrix } from './illuminant.js';
import { DETAIL_CODE, localDetail } from './local-detail.js';
import { SLIDER } from './slider.js';

const LOCAL_SLIDER = { type: 'number', default: undefined, range: [-1, 1], limits: [-1, 1] } as const;

const adjustments = defineFilter({
  name: 'develop',
  params: {
    /** Each stop doubles the light. */
    exposure: { type: 'number', default: 0, range: [-4, 4], limits: [-10, 10], unit: 'stops' },
    /** Above 0 it warms. The ends correct for light of 4300 K and 13,500 K. */
    temperature: SLIDER,
    /** From green, at −1, to magenta. */
    tint: SLIDER,
    /** An S-curve that leaves black, middle grey and white where they are. */
    contrast: SLIDER,
    /** Brightens or darkens the bright areas. At −1 it brings back a stop of what `exposure` pushed past white. */
    highlights: LOCAL_SLIDER,
    /** Brightens or darkens the dark areas, by up to three stops. */
    shadows: LOCAL_SLIDER,
    /** Moves the white point. */
    whites: SLIDER,
    /** Moves the black point. */
    blacks: SLIDER,
    /** Local contrast, mostly in the mid-tones. Below 0 it softens. */
    clarity: LOCAL_SLIDER,
    /** Saturation that acts most on muted colours, and less on skin. */
    vibrance: SLIDER,
    /** From grey, at −1, to twice as strong. */
    saturation: SLIDER,
    ...MIXER_PARAMS,
  },
  build(params, [image], tools) {
    const { highlights, shadows, clarity } = params;
    const gain = 2 ** params.exposure;
    const balance = Array.from(
      whiteBalanceMatrix(params.temperature, params.tint, tools.colorSpace),
      (value) => value * gain,
    );
    const opaque = image.content === 'opaque';
    const isLocal = (highlights ?? shadows ?? clarity) !== undefined;
    // Naming a sampling gives the detail a framebuffer, which is kept while a slider moves.
    const detail = isLocal && ({ image: localDetail(image), sampling: { wrap: 'clamp' } } as const);
    return draw({
      name: 'develop',
      inputs: !detail ? { image } : opaque ? { image: detail } : { image, detail },
      alpha: 'straight',
      opaque,
      helpers: [SRGB_CURVE, BYTE_CURVE, DETAIL_CODE],
      uniforms: {
        balance,
        balancedWeights: [0, 3, 6].map((column) =>
          luminanceWeights(tools.colorSpace).reduce(
            (sum, weight, row) => sum + weight * balance[column + row]!,
            0,
          ),
        ),
        toneScale: Math.sqrt(gain),
        shadows: (2 ** (1.5 * (shadows ?? 0)) - 1) / SHADOWS_END ** 3,
        highlights: 0.7 * (highlights ?? 0),
        clarity: (clarity && clarity > 0 ? 6 * clarity : 3 * (clarity ?? 0)) / Math.sqrt(gain),
        contrast: 1.4 * params.contrast,
        whites: 0.25 * params.whites,
        blacks: 0.12 * params.blacks,
        vibrance: params.vibrance,
        ...mixerUniforms(params, params.saturation),
      },
      glsl: developGlsl(isLocal ? (opaque ? 'image' : 'detail') : undefined, tools),
    });
  },
});

/**
 * A photographer's adjustments. Its defaults change nothing, and a colour keeps its hue as it brightens or clips.
 *
 * Exposure, white balance and tone act on linear light. Colours are picked and mixed by their hue as it is shown.
 *
 * With `highlights`, `shadows` and `clarity` unset, it is one stage that fuses with its neighbours. Those three look
 * at a pixel's surroundings, though never across a strong edge, so they leave no halo. Setting any of them adds
 * passes, even at 0, which run only when the input changes. Their shaders are compiled after the first frame, so no slider
 * compiles anything.
 */
export const develop = /* @__PURE__ */ compilingAhead(adjustments, { shadows: 0 });
