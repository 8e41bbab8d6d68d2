import { FramepipeError, show } from '../../base/errors.js';
import { confine, wholeRect, type Rect, type Size } from '../../base/geometry.js';
import { invalidMetadata } from './field.js';
import {
  MAX_SLOT_PIXELS,
  MAX_SLOT_SIDE,
  type Metadata,
  type SlotPlacement,
  type SlotInfo,
  type SlotTable,
} from './metadata.js';

/** Where everything is, in the pixels of the frame that was really decoded. */
export interface Layout {
  readonly colorRect: Rect;
  readonly alphaRect: Rect;
  readonly table: SlotTable;
}

/** Rects count as shares of the frame that the metadata names, so a file that was scaled since still plays. */
export function layoutOf(metadata: Metadata, frame: Size, name: string): Layout {
  const { frameSize, size, table } = metadata;
  const inFrame = (part: string, rect: Rect): Rect => {
    const scaled = rescale(rect, frame[0] / frameSize[0], frame[1] / frameSize[1]);
    const [, , width, height] = confine(scaled, wholeRect(frame));
    if (width > 0 && height > 0) return scaled;
    throw invalidMetadata(
      `${part} of ${name} is ${show(rect)}, which covers none of its ${frameSize.join('×')} frame`,
    );
  };
  const colorRect = confine(inFrame('The colour rect', metadata.colorRect), wholeRect(frame));
  const alphaRect = confine(inFrame('The alpha rect', metadata.alphaRect), wholeRect(frame));

  const [across, down] = [colorRect[2] / size[0], colorRect[3] / size[1]];
  const slots = table.slots.map((slot) => ({
    ...slot,
    width: slot.width * across,
    height: slot.height * down,
    ...(slot.fontSize && { fontSize: Math.min(slot.fontSize * down, MAX_SLOT_SIDE) }),
  }));
  checkSlots(slots, name);
  const move = (placement: SlotPlacement): SlotPlacement => ({
    ...placement,
    at: rescale(placement.at, across, down),
    mask: inFrame("A slot's mask", placement.mask),
  });
  const frames = new Map(Array.from(table.frames, ([index, placements]) => [index, placements.map(move)]));
  return { colorRect, alphaRect, table: { ...table, slots, frames } };
}

function checkSlots(slots: readonly SlotInfo[], name: string): void {
  const pixels = slots.reduce((sum, { width, height }) => sum + width * height, 0);
  if (
    pixels <= MAX_SLOT_PIXELS &&
    slots.every(({ width, height }) => Math.max(width, height) <= MAX_SLOT_SIDE)
  )
    return;
  throw new FramepipeError(
    'TOO_LARGE',
    `The slots of ${name} are too large. Keep each within ${MAX_SLOT_SIDE} pixels a side, and all within ${MAX_SLOT_PIXELS} pixels.`,
  );
}

function rescale([x, y, width, height]: Rect, across: number, down: number): Rect {
  return [x * across, y * down, width * across, height * down];
}
