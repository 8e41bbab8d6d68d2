import { defineFilter, draw } from '../../core/index.js';
import { historyOf } from './history.js';

export const FILTER_STRENGTH = { type: 'number', default: 0.5, range: [0, 1], limits: [0, 1] } as const;

/** Mixes each frame with the output before it, so that movement leaves a trail and noise settles. */
export const lowPass = defineFilter({
  name: 'lowPass',
  params: {
    /** The share of the past in each frame. */
    filterStrength: FILTER_STRENGTH,
  },
  build({ filterStrength }, [image], tools) {
    const past = historyOf(tools, image);
    const mixed = draw({
      name: 'lowPass',
      inputs: { image, previous: past.image },
      alpha: 'premultiplied',
      opaque: image.content === 'opaque',
      // In 8 bits the last few levels of a trail would round back to themselves and never fade.
      format: 'rgba16f',
      uniforms: { strength: () => (past.filled ? filterStrength : 0) },
      glsl: 'return mix(image, previous, strength);',
    });
    return past.record(mixed);
  },
});
