import { show } from '../../core/errors.js';
import { confine, wholeRect, type Rect, type Size } from '../../core/geometry.js';
import { invalidMetadata } from './field.js';
import type { Metadata, Placement, SlotTable } from './metadata.js';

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
    ...(slot.fontSize && { fontSize: slot.fontSize * down }),
  }));
  const move = (placement: Placement): Placement => ({
    ...placement,
    at: rescale(placement.at, across, down),
    mask: inFrame("A slot's mask", placement.mask),
  });
  const frames = new Map(Array.from(table.frames, ([index, placements]) => [index, placements.map(move)]));
  return { colorRect, alphaRect, table: { ...table, slots, frames } };
}

function rescale([x, y, width, height]: Rect, across: number, down: number): Rect {
  return [x * across, y * down, width * across, height * down];
}
