import type { Size } from '../../base/geometry.js';
import { Findings } from '../../media/findings.js';
import type { RawFrame, YuvCoding } from '../../readback/raw-frames.js';
import { codingOfCanvas, rangeIfFedFull, type StartEncoder } from './encoder-probe.js';

type Coding = Required<YuvCoding>;

/** What an encoder is to be given, and what it makes of that. */
export interface EncoderInput {
  readonly feed: 'canvas' | 'planes' | 'full-range planes';
  /** That of the stream, by which the file is tagged. */
  readonly coding: Coding;
}

interface Wish extends Coding {
  /** Whether the application named the coding. If not, the encoder's own will do. */
  readonly isNamed: boolean;
  /** The pictures' size, if they can be had as a canvas's frames. */
  readonly canvas?: Size;
}

const findings = /* @__PURE__ */ new Findings();

/** Finds out by encoding a known colour, once for each codec, and for a canvas once for each size. */
export async function chooseInput(codec: string, start: StartEncoder, wish: Wish): Promise<EncoderInput> {
  const { matrix, fullRange, canvas } = wish;
  const planes = { feed: 'planes', coding: { matrix, fullRange } } as const;
  if (typeof VideoEncoder === 'undefined') return planes;
  const own = canvas && (await findings.of([codec, canvas], () => codingOfCanvas(start, canvas)));
  if (own && (!wish.isNamed || (own.matrix === matrix && own.fullRange === fullRange)))
    return { feed: 'canvas', coding: own };
  const range = await findings.of([codec], () => rangeIfFedFull(start));
  return range ? { feed: 'full-range planes', coding: { matrix, ...range } } : planes;
}

const levels = (level: (code: number) => number): Uint8ClampedArray =>
  Uint8ClampedArray.from({ length: 256 }, (_, code) => level(code));

/** Stretches limited-range planes where they lie. They are the first few, drawn before the encoder's ways were known. */
export function inFullRange(frame: RawFrame): RawFrame {
  const { data, layout, colorSpace } = frame;
  if (colorSpace.fullRange) return frame;
  const luma = levels((code) => ((code - 16) * 255) / 219);
  const chroma = levels((code) => ((code - 128) * 255) / 224 + 128);
  const split = layout[1]!.offset;
  for (let at = 0; at < data.length; at++) data[at] = (at < split ? luma : chroma)[data[at]!]!;
  return { ...frame, colorSpace: { ...colorSpace, fullRange: true } };
}
