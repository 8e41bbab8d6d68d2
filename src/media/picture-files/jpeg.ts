import { bytesOfText, joined, textAt, viewOf } from '../binary.js';
import type { Container, PictureTags } from './tags.js';

const [APP0, APP1, APP2, START_OF_SCAN] = [0xe0, 0xe1, 0xe2, 0xda];
const [EXIF, ICC] = ['Exif\0\0', 'ICC_PROFILE\0'];
/** What a segment holds of a profile, after its name and two bytes that number the parts. */
const ICC_PART_BYTES = 0xffff - 2 - ICC.length - 2;

interface Segment {
  readonly marker: number;
  readonly whole: Uint8Array;
  readonly body: Uint8Array;
}

/** The segments before the pixels, and the rest of the file. */
function split(file: Uint8Array): { segments: Segment[]; rest: Uint8Array } {
  const segments: Segment[] = [];
  let at = 2;
  while (at + 4 <= file.length) {
    const marker = file[at + 1]!;
    // Decoders pass over padding and stray bytes between segments.
    if (file[at] !== 0xff || marker === 0xff || !marker) at++;
    else if (marker === START_OF_SCAN) break;
    else {
      const whole = file.subarray(at, (at += 2 + viewOf(file).getUint16(at + 2)));
      if (segments.push({ marker, whole, body: whole.subarray(4) }) > 0xffff)
        throw new Error('It has too many segments.');
    }
  }
  return { segments, rest: file.subarray(at) };
}

const isExif = ({ marker, body }: Segment): boolean =>
  marker === APP1 && textAt(body, 0, EXIF.length) === EXIF;
const isIcc = ({ marker, body }: Segment): boolean => marker === APP2 && textAt(body, 0, ICC.length) === ICC;
const isFrameHeader = ({ marker }: Segment): boolean => marker >= 0xc0 && marker <= 0xc2;

function segment(marker: number, name: string, body: Uint8Array): Uint8Array[] {
  const length = 2 + name.length + body.length;
  return [Uint8Array.of(0xff, marker, length >> 8, length), bytesOfText(name), body];
}

function iccSegments(icc: Uint8Array): Uint8Array[] {
  const count = Math.ceil(icc.length / ICC_PART_BYTES);
  return Array.from({ length: count }, (_, part) =>
    segment(
      APP2,
      ICC + String.fromCharCode(part + 1, count),
      icc.subarray(part * ICC_PART_BYTES, (part + 1) * ICC_PART_BYTES),
    ),
  ).flat();
}

export const JPEG: Container = {
  recognises: (file) => file[0] === 0xff && file[1] === 0xd8,

  read(file): PictureTags {
    const { segments } = split(file);
    const parts = segments.filter(isIcc).map(({ body }) => body.subarray(ICC.length));
    return {
      exif: segments.find(isExif)?.body.subarray(EXIF.length),
      icc: parts.length
        ? joined(parts.sort((a, b) => a[0]! - b[0]!).map((part) => part.subarray(2)))
        : undefined,
      cmyk: segments.find(isFrameHeader)?.body[5] === 4,
    };
  },

  rewrite(file, { icc, exif }) {
    const { segments, rest } = split(file);
    const kept = segments.filter((each) => !isExif(each) && !isIcc(each));
    // JFIF's segment must stay the first.
    const first = kept[0]?.marker === APP0 ? kept.splice(0, 1) : [];
    return [
      file.subarray(0, 2),
      ...first.map(({ whole }) => whole),
      ...(exif ? segment(APP1, EXIF, exif) : []),
      ...(icc ? iccSegments(icc) : []),
      ...kept.map(({ whole }) => whole),
      rest,
    ];
  },
};
