import { defineFilter, draw } from '../../core/index.js';
import { historyOf } from './history.js';

/**
 * Takes the combing out of interlaced video, frame for frame. One field is kept. The other stays where nothing has moved,
 * and elsewhere is filled in along edges. Put it first, before anything scales or crops the picture.
 */
export const deinterlace = defineFilter({
  name: 'deinterlace',
  params: {
    /** The one that is kept. `top` has the first row. */
    field: { type: 'choice', default: 'top', options: ['top', 'bottom'] },
  },
  build({ field }, [image], tools) {
    const past = historyOf(tools, image);
    return draw({
      name: 'deinterlace',
      inputs: { image: { image: past.record(image), reach: 2 }, previous: { image: past.image, reach: 1 } },
      alpha: 'premultiplied',
      opaque: image.content === 'opaque',
      uniforms: { kept: Number(field === 'bottom'), filled: () => Number(past.filled) },
      glsl: `vec4 here = image(imageUv);
        float row = floor(imageUv.y * imageSize.y);
        if (mod(row, 2.0) == kept) return here;
        vec2 pixel = 1.0 / imageSize;
        vec2 up = imageUv + vec2(0.0, row > 0.0 ? -pixel.y : pixel.y);
        vec2 down = imageUv + vec2(0.0, row + 1.0 < imageSize.y ? pixel.y : -pixel.y);
        vec4 above = image(up), below = image(down), between = 0.5 * (above + below);
        // A slant must be clearly better than straight down, or noise would choose.
        float best = 0.5 * distance(above, below) - 0.02;
        for (float side = -1.0; side < 2.0; side += 2.0) {
          vec2 slant = vec2(side * pixel.x, 0.0);
          vec4 first = image(up + slant), second = image(down - slant);
          float difference = distance(first, second);
          if (difference < best) between = clamp(0.5 * (first + second), min(above, below), max(above, below));
          best = min(best, difference);
        }
        vec4 change = max(abs(here - previous(imageUv)), max(abs(above - previous(up)), abs(below - previous(down))));
        float motion = filled > 0.5 ? max(max(change.r, change.g), max(change.b, change.a)) : 1.0;
        return mix(here, between, smoothstep(0.02, 0.08, motion));`,
    });
  },
});
