import type { Size } from '../../base/geometry.js';
import { bytesOfText, viewOf } from '../binary.js';
import type { Animation, AnimationFrame } from './animation.js';

const [EXTENSION, IMAGE, TRAILER, GRAPHIC_CONTROL] = [0x21, 0x2c, 0x3b, 0xf9];
const [HEADER_BYTES, DESCRIPTOR_BYTES] = [13, 10];

/** Some old encoders write 4 for `restore`, and browsers take it so. */
const DISPOSALS = ['keep', 'keep', 'clear', 'restore', 'restore'] as const;

const paletteBytes = (flags: number): number => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);

export function readGif(file: Uint8Array): Animation {
  const view = viewOf(file);
  const word = (at: number): number => view.getUint16(at, true);
  const afterBlocks = (from: number): number => {
    let at = from;
    while (file[at]) at += file[at]! + 1;
    return at + 1;
  };
  const first = HEADER_BYTES + paletteBytes(file[10]!);
  const frames: AnimationFrame[] = [];
  let control: number | undefined;
  let at = first;
  // As in browsers, whatever is not a block ends the file.
  while (file[at] === EXTENSION || file[at] === IMAGE) {
    const start = at;
    const isImage = file[start] === IMAGE;
    const end = (at = afterBlocks(
      isImage ? start + DESCRIPTOR_BYTES + paletteBytes(file[start + 9]!) + 1 : start + 2,
    ));
    if (end > file.length) break;
    if (!isImage) {
      if (file[start + 1] === GRAPHIC_CONTROL && file[start + 2]! >= 4) control = start + 3;
      continue;
    }
    const [flags = 0, low = 0, high = 0, clearIndex = 0] = control ? file.subarray(control, control + 4) : [];
    control = undefined;
    frames.push({
      area: [word(start + 1), word(start + 3), word(start + 5), word(start + 7)],
      delay: (low + 256 * high) / 100,
      blends: !!(flags & 1),
      disposal: DISPOSALS[(flags >> 2) & 7] ?? 'keep',
      still: () => [
        bytesOfText('GIF89a'),
        file.subarray(start + 5, start + 9),
        file.subarray(10, first),
        Uint8Array.of(EXTENSION, GRAPHIC_CONTROL, 4, flags & 1, 0, 0, clearIndex, 0, IMAGE, 0, 0, 0, 0),
        file.subarray(start + 5, end),
        Uint8Array.of(TRAILER),
      ],
    });
  }
  // The canvas grows to hold the first frame, since some encoders give it no size.
  const [x = 0, y = 0, width = 0, height = 0] = frames[0]?.area ?? [];
  const size: Size = [Math.max(word(6), x + width), Math.max(word(8), y + height)];
  return { size, frames, isCutShort: at > file.length };
}
