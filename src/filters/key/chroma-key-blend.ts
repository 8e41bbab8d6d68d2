import { defineFilter } from '../../core/index.js';
import { RAMP } from '../ramp.js';
import { CHROMA_LENGTH, CHROMA_PARAMS, chromaUniforms } from './chroma.js';

/** Shows input 1 wherever `chromaKey` would make input 0 transparent. */
export const chromaKeyBlend = defineFilter({
  name: 'chromaKeyBlend',
  params: CHROMA_PARAMS,
  inputs: { image: {}, backdrop: {} },
  alpha: 'premultiplied',
  opaque: (_, [image, backdrop]) => image.content === 'opaque' && backdrop.content === 'opaque',
  helpers: [RAMP, CHROMA_LENGTH],
  uniforms: chromaUniforms,
  glsl: `vec3 color = min(image.rgb, image.a) / max(image.a, 1e-6);
    return mix(backdrop, image, smoothRamp(chromaLength(color - key), edges));`,
});
