import { defineFilter, draw } from '../../core/index.js';
import { historyOf } from './history.js';

/** Delays the stream by some frames. Until it has that many it passes the current one on. */
export const buffer = defineFilter({
  name: 'buffer',
  params: {
    /** How many frames. Each takes a texture. */
    bufferSize: { type: 'integer', default: 1, range: [1, 30], limits: [1, 240], unit: 'frames' },
  },
  build({ bufferSize }, [image], tools) {
    const past = historyOf(tools, image, bufferSize);
    return draw({
      name: 'buffer',
      inputs: { image: past.record(image), delayed: past.image },
      alpha: 'premultiplied',
      opaque: image.content === 'opaque',
      uniforms: { filled: () => Number(past.filled) },
      glsl: 'return filled > 0.5 ? delayed : image;',
    });
  },
});
