import { premultiply, type Color, type Size } from '../../base/geometry.js';
import { draw, table, type Recipe } from '../../core/index.js';

/** Its middle, and from there to one end, in pixels. */
export type Stroke = readonly [x: number, y: number, alongX: number, alongY: number];

const PER_ROW = 128;

/** Draws straight strokes `width` pixels wide, with smooth sides, on transparent black. */
export function drawStrokes(
  name: string,
  size: Size,
  strokes: readonly Stroke[],
  width: number,
  color: Color,
): Recipe {
  const rows = Math.ceil(strokes.length / PER_ROW) || 1;
  const numbers = new Float32Array(PER_ROW * rows * 4);
  numbers.set(strokes.flat());
  const vertex = `int index = gl_VertexID / 6, corner = gl_VertexID % 3 + gl_VertexID / 3 % 2;
    vec4 stroke = strokes((vec2(index % ${PER_ROW}, index / ${PER_ROW}) + 0.5) / strokesSize);
    vec2 side = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
    vec2 normal = vec2(-stroke.w, stroke.z) / max(length(stroke.zw), 1e-6);
    carried.x = side.y * (width + 1.0) / 2.0;
    return vec4((stroke.xy + stroke.zw * side.x + normal * carried.x) / size, 0.0, 1.0);`;
  const image = draw({
    name,
    size,
    fullSize: size,
    inputs: {
      strokes: { image: table(numbers, [PER_ROW, rows]), reach: Infinity, sampling: { filter: 'nearest' } },
    },
    alpha: 'premultiplied',
    uniforms: { size, width, color: premultiply(color) },
    geometry: { glsl: vertex, primitive: 'triangles', vertices: 6 * strokes.length },
    blend: 'over',
    glsl: 'return color * clamp((width + 1.0) / 2.0 - abs(carried.x), 0.0, min(width, 1.0));',
  });
  return { ...image, content: 'premultiplied' };
}
