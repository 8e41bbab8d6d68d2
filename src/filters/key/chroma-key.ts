import { defineFilter } from '../../core/index.js';
import { RAMP } from '../ramp.js';
import { CHROMA_LENGTH, CHROMA_PARAMS, chromaUniforms } from './chroma.js';

/**
 * Makes colours transparent whose chroma is near that of `colorToReplace`. For a camera, use `greenScreen`.
 *
 * It is GPUImage's key, by distance in Cb and Cr.
 */
export const chromaKey = defineFilter({
  name: 'chromaKey',
  params: CHROMA_PARAMS,
  alpha: 'straight',
  helpers: [RAMP, CHROMA_LENGTH],
  uniforms: chromaUniforms,
  glsl: 'return vec4(image.rgb, image.a * smoothRamp(chromaLength(image.rgb - key), edges));',
});
