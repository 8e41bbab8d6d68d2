// Lines in parallel coordinates. With x and y from −1 to 1, the point (s, t) of line space stands for the
// line (1 − |s|)·x + s·y = t, and each edge pixel votes for all the lines through it.
import { scaleSize, type Size } from '../../base/geometry.js';
import { draw, type Recipe } from '../../core/index.js';
import { exactly } from '../reduction/blocks.js';

/** Voting costs the cube of the side, and a threshold means little unless the side is bounded. */
const WORKING_SIDE = 512;

/** The votes that make full white: each adds half a level. */
export const FULL_VOTES = 510;

/** The image at the size where lines are sought. Lengths in pixels then mean pixels of that. */
export function atWorkingSize(image: Recipe): Recipe {
  const size = scaleSize(image.fullSize, Math.min(1, WORKING_SIDE / Math.max(...image.fullSize)));
  return draw({ name: 'reduce', size, fullSize: size, inputs: { image } });
}

/** Counts votes in red. At twice as wide as tall no segment is steep, so a pixel votes once in each column. */
export function votesOf(edges: Recipe): Recipe {
  const side = Math.max(...edges.size);
  const size: Size = [2 * side, side];
  const vertex = `int pixel = gl_VertexID >> 2, width = int(edgesSize.x);
    vec2 at = (vec2(pixel % width, pixel / width) + 0.5) / edgesSize;
    if (edges(at).r <= 0.0) return vec4(-1.0, -1.0, 0.0, 1.0);
    int end = gl_VertexID & 3;
    return vec4(end == 0 ? vec2(0.0, 1.0 - at.y) : end == 3 ? vec2(1.0, at.y) : vec2(0.5, at.x), 0.0, 1.0);`;
  return draw({
    name: 'line space (vote)',
    size,
    fullSize: size,
    inputs: { edges: exactly(edges, Infinity) },
    alpha: 'data',
    format: 'rgba16f',
    geometry: { glsl: vertex, primitive: 'lines', vertices: 4 * edges.size[0] * edges.size[1] },
    blend: 'add',
    glsl: 'return vec4(1.0, 0.0, 0.0, 0.0);',
  });
}

/** Line space as a grey picture of the size of `like`. `level` is GLSL over its texel, `cell`. */
export function showLineSpace(
  name: string,
  space: Recipe,
  level: string,
  { size, fullSize }: Recipe,
): Recipe {
  const image = draw({
    name,
    inputs: { cell: exactly(space) },
    alpha: 'premultiplied',
    opaque: true,
    glsl: `return vec4(${level});`,
  });
  return draw({ name, size, fullSize, inputs: { image } });
}
