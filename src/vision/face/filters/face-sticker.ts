import { createStage, defineFilter } from '../../../core/index.js';
import { countFaces } from '../faces-image.js';
import { ENDS, NOSE_TIP, type Midpoint } from '../landmarks.js';
import { anywhere, drawnOnto, faceStep, QUAD } from './face-step.js';

const ANCHORS = {
  face: ENDS,
  forehead: [ENDS[0], ENDS[0]],
  eyes: [133, 362],
  nose: [NOSE_TIP, NOSE_TIP],
  mouth: [13, 14],
  chin: [ENDS[1], ENDS[1]],
} as const satisfies Record<string, Midpoint>;

// The quad is a pixel larger than the sticker on each side, so that a tilted edge is smooth.
const VERTEX = `vec2 sides = width * vec2(1.0, shape);
vec2 pixels = max(sides * length(pose.zw) * scale, 1e-3), corner = attributeAt(0).xy * (1.0 + 2.0 / pixels);
carried[0] = vec4(corner, pixels);
carried[1] = vec4(presence() * opacity);
return vec4((between(anchor.x, anchor.y) + turned(offset + corner * sides, pose)) / pictureSides, 0.0, 1.0);`;

const FRAGMENT = `vec2 inside = clamp((0.5 - abs(carried[0].xy)) * carried[0].zw + 0.5, 0.0, 1.0);
return sticker(carried[0].xy + 0.5) * inside.x * inside.y * carried[1].x;`;

/**
 * Pins any node to every face, so that it follows the face's place, size and tilt. Input 0 is the picture, input 1 its
 * faces, from {@link trackFaces}, and input 2 the sticker.
 */
export const faceSticker = defineFilter({
  name: 'faceSticker',
  params: {
    /** The point of the face that the sticker's middle is pinned to. */
    anchor: {
      type: 'choice',
      options: ['face', 'forehead', 'eyes', 'nose', 'mouth', 'chin'],
      default: 'eyes',
    },
    /** In face widths. The height follows from the sticker's shape. */
    width: { type: 'number', default: 1, range: [0, 3], limits: [0, 100] },
    /** From the anchor, in face widths: x to the right, and y towards the chin. */
    offset: { type: 'point', default: [0, 0] },
    /** From clear, at 0, to the sticker's own alpha. */
    opacity: { type: 'number', default: 1, range: [0, 1], limits: [0, 1] },
  },
  inputCount: 3,
  build({ anchor, ...placement }, [picture, faces, image]) {
    if (!countFaces('faceSticker', faces)) return picture;
    // Only the GPU knows how small a face is.
    const sticker = createStage({ name: 'faceSticker (mipmaps)', inputs: { image }, format: 'rgba8mip' });
    const step = faceStep(
      { picture, faces },
      { data: QUAD, glsl: VERTEX, carries: 2 },
      {
        name: 'faceSticker',
        inputs: { sticker: anywhere(sticker) },
        alpha: 'premultiplied',
        uniforms: {
          ...placement,
          anchor: ANCHORS[anchor],
          shape: image.fullSize[1] / image.fullSize[0],
          scale: picture.size[0] / picture.fullSize[0],
        },
        glsl: FRAGMENT,
      },
    );
    return drawnOnto(picture, step, 'over');
  },
});
