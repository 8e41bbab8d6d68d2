import {
  between,
  confine,
  grow,
  sameNumbers,
  sizeOf,
  toUv,
  union,
  UNIT_RECT,
  wholeRect,
  type Rect,
  type Size,
} from '../../base/geometry.js';
import { unconverted } from '../../color/convert.js';
import { draw, type Recipe } from '../../core/index.js';
import type { SlotPlacement, SlotInfo, SlotTable } from '../formats/metadata.js';

/** Each takes a sampler, and the video's planes need the rest. */
export const MAX_FILLED_SLOTS = 12;

/** What a table asks for over all its frames, so that one plan serves them all. */
export interface Extent {
  /** Holds every placement. */
  readonly area: Rect;
  /** The largest size of each slot. */
  readonly largest: readonly Size[];
  readonly mostPlacements: number;
}

const NUMBERS_PER_QUAD = 16;

// `uv` is where the frame is read, so pointing it at the mask lets the YUV conversion stay in this draw.
const PLACE_QUAD = `int quad = gl_VertexID / 6 * 4;
int vertex = gl_VertexID % 6;
vec2 corner = vec2((0x32 >> vertex) & 1, (0x2c >> vertex) & 1);
vec4 at = quads(quad), mask = quads(quad + 1), window = quads(quad + 2), rest = quads(quad + 3);
uv = mask.xy + mask.zw * mix(corner, vec2(corner.y, 1.0 - corner.x), rest.y);
carried = vec4(window.xy + window.zw * corner, rest.x, 0.0);
return vec4(at.xy + at.zw * corner, 0.0, 1.0);`;

/** Nothing if no slot is ever placed. */
export function extentOf({ slots, frames }: SlotTable): Extent | undefined {
  const largest = slots.map(({ width, height }): Size => [width, height]);
  let area: Rect | undefined;
  let mostPlacements = 0;
  for (const placements of frames.values()) {
    mostPlacements = Math.max(mostPlacements, placements.length);
    for (const { slot, at } of placements) {
      area = union(at, area ?? at);
      largest[slot] = [Math.max(largest[slot]![0], at[2]), Math.max(largest[slot]![1], at[3])];
    }
  }
  return area && { area, largest, mostPlacements };
}

export interface SlotFrame {
  readonly animation: Recipe;
  /** The packed frame, which holds the masks. */
  readonly frame: Recipe;
  readonly slots: readonly SlotInfo[];
  /** One for each slot. */
  readonly contents: readonly (Recipe | undefined)[];
  readonly extent: Extent;
  readonly placements: readonly SlotPlacement[];
}

/**
 * Draws the slots, as quads, on a clear sheet no larger than they need, and lays that over the animation in
 * a stage that fuses with it. From frame to frame only uniforms change.
 */
export function drawSlots({ animation, frame, slots, contents, extent, placements }: SlotFrame): Recipe {
  const filled = contents.flatMap((content, slot) => (content ? [slot] : []));
  if (!filled.length) return animation;
  const sheet = sheetFor(extent.area, animation.size);
  const size = sizeOf(sheet);

  const quads = new Float32Array(extent.mostPlacements * NUMBERS_PER_QUAD);
  placements.forEach((placement, index) => {
    const { slot, at, turned } = placement;
    const content = contents[slot];
    if (!content) return;
    const onSheet = toUv([at[0] - sheet[0], at[1] - sheet[1], at[2], at[3]], size);
    const window = windowOf(content.fullSize, slots[slot]!, sizeOf(at));
    const numbers = [...onSheet, ...toUv(innerMask(placement), size), ...window];
    quads.set([...numbers, filled.indexOf(slot), Number(turned)], index * NUMBERS_PER_QUAD);
  });

  const reads = filled.map((slot, index) => {
    const image = reduced(contents[slot]!, slots[slot]!, extent.largest[slot]!);
    return [`content${index}`, { image, reach: Infinity }] as const;
  });
  const pick = filled.map((_, index) => `if (carried.z < ${index}.5) content = content${index}(carried.xy);`);
  const drawn = draw({
    name: 'slots',
    size,
    inputs: {
      // One pixel of the frame to one of the sheet, or the engine would reduce the frame first.
      frame: { image: unconverted(frame), window: toUv(wholeRect(size), frame.size) },
      ...Object.fromEntries(reads),
    },
    alpha: 'premultiplied',
    blend: 'over',
    uniforms: { quads: { list: quads } },
    geometry: { glsl: PLACE_QUAD, primitive: 'triangles', vertices: 6 * extent.mostPlacements },
    glsl: `vec4 content = vec4(0.0);
${pick.join('\nelse ')}
return all(lessThan(abs(carried.xy - 0.5), vec2(0.5001))) ? content * frame.r : vec4(0.0);`,
  });
  return draw({
    name: 'overlaySlots',
    inputs: {
      animation,
      slots: { image: drawn, window: toUv([-sheet[0], -sheet[1], ...animation.size], size) },
    },
    alpha: 'premultiplied',
    glsl: 'return slots + animation * (1.0 - slots.a);',
  });
}

/** Whole pixels, with a clear border that is repeated over the rest of the animation. */
function sheetFor([x, y, width, height]: Rect, animation: Size): Rect {
  const whole = between(Math.floor(x), Math.floor(y), Math.ceil(x + width), Math.ceil(y + height));
  return grow(confine(whole, wholeRect(animation)), 1, 1);
}

/** The part of the content, in 0…1, that lies over a placement of size `at`. With `contain` it has margins. */
function windowOf([width, height]: Size, slot: SlotInfo, at: Size): Rect {
  if (slot.fit === 'fill') return UNIT_RECT;
  const scales = [slot.width / width, slot.height / height];
  if (slot.fit === 'reveal') scales.push(at[0] / width, at[1] / height);
  const scale = slot.fit === 'contain' ? Math.min(...scales) : Math.max(...scales);
  const shown = slot.fit === 'reveal' ? at : ([slot.width, slot.height] as const);
  const [across, down] = [shown[0] / (width * scale), shown[1] / (height * scale)];
  return [(1 - across) / 2, (1 - down) / 2, across, down];
}

/** A shrunken mask is drawn in a little, so that no pixel reads from beyond it. */
function innerMask({ at, mask, turned }: SlotPlacement): Rect {
  const [across, down] = turned ? [at[3], at[2]] : sizeOf(at);
  const inset = (texels: number, pixels: number): number =>
    texels < pixels && texels >= 1 ? (pixels - texels) / (2 * (pixels - 1)) : 0;
  return grow(mask, -inset(mask[2], across), -inset(mask[3], down));
}

/** A large avatar is reduced once, properly, since one bilinear read would skip most of its pixels. */
function reduced(image: Recipe, slot: SlotInfo, largest: Size): Recipe {
  const window = windowOf(image.fullSize, slot, largest);
  const side = (axis: 0 | 1): number =>
    Math.min(image.size[axis], Math.ceil(largest[axis] / window[axis + 2]!));
  const size: Size = [side(0), side(1)];
  return sameNumbers(size, image.size)
    ? image
    : draw({ name: 'fitSlot', inputs: { image }, size, fullSize: size });
}
