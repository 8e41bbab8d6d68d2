// Most of a gift is clear. Where pixels are dear and its planes are at hand, only the tiles with something in them are drawn.
import { confine, grow, wholeRect, type Color, type Rect } from '../base/geometry.js';
import type { Composite, Recipe } from '../core/index.js';
import { viewOf } from '../media/binary.js';
import type { Original } from '../readback/originals.js';
import type { Packing } from './identify.js';

/** A float holds 24 bits exactly. */
const [COLUMNS, ROWS] = [24, 32];
/** In the frame's pixels: how far interpolation, of chroma too, and rounding to a display's pixels can reach. */
const MARGIN = 4;
/** One level above black, which a cutoff of at least this clears. */
const ONE_LEVEL = 1.2 / 255;
const NO_CHROMA = 0x80808080 | 0;

const ROW_NAMES = Array.from({ length: ROWS }, (_, row) => `row${row}`);

// The first tile of each run draws all of it. Corners lie on whole pixels, so each pixel reads just where it would have.
const PLACE_RUN = `int tile = gl_VertexID / 6, vertex = gl_VertexID % 6;
int column = tile % ${COLUMNS}, row = tile / ${COLUMNS}, end = column;
int lit = int(float[](${ROW_NAMES.join(', ')})[row]);
if ((lit << 1 >> column & 1) == 0) while ((lit >> end & 1) == 1) end++;
vec2 corner = vec2((0x32 >> vertex & 1) == 1 ? end : column, row + (0x2c >> vertex & 1)) / vec2(${COLUMNS}, ${ROWS});
uv = clamp(round((corner - window.xy) / window.zw * pixels) / pixels, 0.0, 1.0);
return vec4(uv, 0.0, 1.0);`;

/** For each row of tiles, a bit for each that may show something. Without the frame's planes, that is all of them. */
export function findLitTiles(
  frame: Original | undefined,
  { colorRect, alphaRect }: Packing,
  slots: readonly Rect[],
  cutoff = ONE_LEVEL,
): number[] {
  if (!frame || frame.matrix === 'rgb') return ROW_NAMES.map(() => 2 ** COLUMNS - 1);
  const black = (frame.fullRange ? 0 : 16) + Number(cutoff >= ONE_LEVEL);
  const isBlack = blackTestOf(frame, black);
  const margin = MARGIN * Math.max(1, alphaRect[2] / colorRect[2], alphaRect[3] / colorRect[3]);
  return ROW_NAMES.map((_, row) => {
    let lit = 0;
    for (let column = 0; column < COLUMNS; column++) {
      const tileOf = ([x, y, width, height]: Rect): Rect =>
        grow(
          [x + (column * width) / COLUMNS, y + (row * height) / ROWS, width / COLUMNS, height / ROWS],
          margin,
          margin,
        );
      const shown = tileOf([0, 0, colorRect[2], colorRect[3]]);
      const hasSlot = slots.some((slot) => Math.min(...confine(slot, shown).slice(2)) > 0);
      if (hasSlot || !isBlack(tileOf(alphaRect)) || !isBlack(tileOf(colorRect))) lit |= 1 << column;
    }
    return lit;
  });
}

/** A display's picture of `image`, in which only the tiles that `litTiles` gives for each draw are shaded. */
export function drawnInTiles(
  picture: Composite,
  image: Recipe,
  background: Color,
  litTiles: () => readonly number[],
): Composite {
  const [layer] = picture.layers;
  const { stage } = layer!;
  const { recipe, map = [1, 0, 0, 1, 0, 0] } = stage.reads[0]!;
  // It was halved, and that pass has done most of the work.
  if (recipe !== image) return picture;
  const uniforms = {
    ...stage.uniforms,
    ...Object.fromEntries(ROW_NAMES.map((name, row) => [name, () => litTiles()[row]!])),
    window: [map[4], map[5], map[0], map[3]],
    pixels: stage.size,
  };
  const geometry = {
    glsl: PLACE_RUN,
    primitive: 'triangles',
    vertices: 6 * COLUMNS * ROWS,
    onlyMasks: true,
  } as const;
  return { ...picture, background, layers: [{ ...layer!, stage: { ...stage, uniforms, geometry } }] };
}

/** Whether a part of the frame has no chroma, and no luma above `black`. */
function blackTestOf({ planes, size }: Original, black: number): (rect: Rect) => boolean {
  const [luma, u, v] = planes.map(({ bytes, stride }) => ({ view: viewOf(bytes), stride })) as [
    Words,
    Words,
    Words,
  ];
  // Added to four bytes, it carries each that is above black into its top bit.
  const headroom = (0x7f - black) * 0x01010101;
  return (rect) => {
    const [x, y, width, height] = confine(rect, wholeRect(size));
    // In chroma samples. Four at a time are read, so a narrow part takes in some of what lies to its left.
    const [right, bottom] = [Math.ceil((x + width) / 2), Math.ceil((y + height) / 2)];
    const left = Math.min(x >> 1, right - 4);
    if (left < 0 || 2 * right > size[0] || 2 * bottom > size[1]) return false;
    for (let row = y >> 1; row < bottom; row++) {
      let bright = 0;
      let tint = 0;
      for (let next = left; next < right; next += 4) {
        const column = Math.min(next, right - 4);
        tint |= u.view.getInt32(row * u.stride + column, true) ^ NO_CHROMA;
        tint |= v.view.getInt32(row * v.stride + column, true) ^ NO_CHROMA;
        for (let part = 0; part < 4; part++) {
          const word = luma.view.getInt32(
            (2 * row + (part >> 1)) * luma.stride + 2 * column + 4 * (part & 1),
            true,
          );
          bright |= word | (word + headroom);
        }
      }
      if (tint || bright & 0x80808080) return false;
    }
    return true;
  };
}

interface Words {
  readonly view: DataView;
  readonly stride: number;
}
