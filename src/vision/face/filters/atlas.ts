// An atlas has a square tile for each face, upright and at one scale. A blur or a feather there is in proportion to the
// face, and costs the same however large the picture is.
import { draw, type DrawOptions, type Recipe } from '../../../core/index.js';
import { anywhere, faceStep, QUAD, type Mesh, type Subject } from './face-step.js';

const TILE = 256;
/** A tile's side, in face widths. */
const SPAN = 1.8;

export const TEXELS_ACROSS_FACE = TILE / SPAN;

/** GLSL for where a point in face space lies in an atlas. */
export function inAtlas(point: string, face = 'face'): string {
  return `(clamp(${point} / ${SPAN}, -0.5, 0.5) + vec2(0.5, ${face} + 0.5)) / vec2(1.0, facesSize.y)`;
}

export function drawAtlas(subject: Subject, mesh: Mesh, step: DrawOptions): Recipe {
  const size = [TILE, TILE * subject.faces.size[1]] as const;
  return draw(faceStep(subject, mesh, { ...step, size, fullSize: size }));
}

/** An atlas of the faces themselves. */
export function cropFaces(name: string, subject: Subject): Recipe {
  const glsl = `vec2 corner = attributeAt(0).xy * ${SPAN};
    vec2 quarter = turned(vec2(${SPAN / TILE / 4}), pose);
    carried = vec4(toPicture(corner, pose), quarter);
    return vec4(${inAtlas('corner')}, 0.0, 1.0);`;
  return drawAtlas(
    subject,
    { data: QUAD, glsl },
    {
      name,
      inputs: { image: anywhere(subject.picture) },
      alpha: 'premultiplied',
      glsl: `vec2 at = carried.xy / pictureSides, a = carried.zw / pictureSides;
        vec2 b = vec2(-carried.w, carried.z) / pictureSides;
        return (image(at + a) + image(at - a) + image(at + b) + image(at - b)) / 4.0;`,
    },
  );
}
