import { bigEndian, joined, viewOf } from '../binary.js';
import { chunksOf, createChunk, PNG_SIGNATURE } from '../picture-files/png-chunks.js';
import type { Animation, AnimationFrame } from './animation.js';

/** What a frame's pixels need besides the header. */
const SHARED = ['PLTE', 'tRNS', 'iCCP'];
const DISPOSALS = ['keep', 'clear', 'restore'] as const;

/** Nothing if it is a still. */
export function readApng(file: Uint8Array): Animation | undefined {
  const chunks = [...chunksOf(file)];
  const count = chunks.find(({ type }) => type === 'acTL')?.body;
  if (!count) return;
  const header = chunks[0]!.body;
  const shared = chunks.flatMap(({ type, start, end }) =>
    SHARED.includes(type) ? file.subarray(start, end) : [],
  );

  const parts: { control: Uint8Array; data: Uint8Array[] }[] = [];
  for (const { type, body } of chunks) {
    if (type === 'fcTL') parts.push({ control: body, data: [] });
    // An image before the first frame's control is only for viewers that know no animation.
    else if (type === 'IDAT' || type === 'fdAT')
      parts.at(-1)?.data.push(body.subarray(type === 'fdAT' ? 4 : 0));
  }
  const isCutShort = chunks.at(-1)!.type !== 'IEND';
  // With no later control, there is no telling whether the last frame has all its chunks.
  if (isCutShort) parts.pop();

  const frames = parts.map(({ control, data }): AnimationFrame => {
    const view = viewOf(control);
    const [width, height] = [view.getUint32(4), view.getUint32(8)];
    return {
      area: [view.getUint32(12), view.getUint32(16), width, height],
      delay: view.getUint16(20) / (view.getUint16(22) || 100),
      disposal: DISPOSALS[view.getUint8(24)] ?? 'keep',
      blends: !!view.getUint8(25),
      still: () => [
        file.subarray(0, PNG_SIGNATURE.length),
        ...createChunk('IHDR', joined([bigEndian(width), bigEndian(height), header.subarray(8)])),
        ...shared,
        ...createChunk('IDAT', joined(data)),
        ...createChunk('IEND', new Uint8Array(0)),
      ],
    };
  });
  return { size: [viewOf(header).getUint32(0), viewOf(header).getUint32(4)], frames, isCutShort };
}
