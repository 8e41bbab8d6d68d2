import { vec3, type mat3 } from 'gl-matrix';
import { createCanvas2D, type AnyCanvas2D } from '../../base/canvas.js';
import { yuvToRgb, type Matrix } from '../yuv.js';
import { locateMovie } from './movie-bytes.js';
import { MovieFile } from './movie-file.js';

/** One way of turning YUV into RGB. */
export interface Reading {
  readonly matrix: Matrix;
  readonly fullRange: boolean;
  /** libyuv's fixed-point arithmetic cannot weigh U by more than 2, which dulls blues and yellows. */
  readonly isCapped?: boolean;
}

/** What the browser made of two known clips. Nothing, if it did more than apply a matrix, or failed. */
export interface Habits {
  /** Of a clip that is tagged as full range, and names no matrix. */
  readonly untagged?: Reading;
  /** Of a clip that is tagged as full range, BT.2020 and HLG. */
  readonly hdr?: Reading;
}

/** Draws the first frame of a file, converted by the browser. */
type Painter = (file: MovieFile, onto: AnyCanvas2D) => Promise<void>;

/** Each clip is one 64×64 frame of H.264 in this colour, on which all readings differ. */
const YUV: vec3 = [120 / 255, 180 / 255, 190 / 255];
const UNTAGGED =
  'AAAAIGZ0eXBpc29tAAACAGlzb21pc28yYXZjMW1wNDEAAALIbW9vdgAAAGxtdmhkAAAAAAAAAAAAAAAAAAAD6AAAA+gAAQAAAQAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAgAAAhd0cmFrAAAAXHRraGQAAAADAAAAAAAAAAAAAAABAAAAAAAAA+gAAAAAAAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAABAAAAAAEAAAABAAAAAAAGzbWRpYQAAACBtZGhkAAAAAAAAAAAAAAAAAABAAAAAQABVxAAAAAAALWhkbHIAAAAAAAAAAHZpZGUAAAAAAAAAAAAAAABWaWRlb0hhbmRsZXIAAAABXm1pbmYAAAAUdm1oZAAAAAEAAAAAAAAAAAAAACRkaW5mAAAAHGRyZWYAAAAAAAAAAQAAAAx1cmwgAAAAAQAAAR5zdGJsAAAAunN0c2QAAAAAAAAAAQAAAKphdmMxAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAAAAEAAQABIAAAASAAAAAAAAAABDExhdmMgbGlieDI2NAAAAAAAAAAAAAAAAAAAAAAAAAAAGP//AAAAMGF2Y0MBQsAK/+EAF2dCwArZBCbAWyAAAAMAIAAAAwBB4kTJAQAGaMuASyyAAAAAEHBhc3AAAAABAAAAAQAAABRidHJ0AAAAAAAAARgAAAEYAAAAGHN0dHMAAAAAAAAAAQAAAAEAAEAAAAAAHHN0c2MAAAAAAAAAAQAAAAEAAAABAAAAAQAAABRzdHN6AAAAAAAAACMAAAABAAAAFHN0Y28AAAAAAAAAAQAAAvgAAAA9dWR0YQAAADVtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABtZGlyYXBwbAAAAAAAAAAAAAAAAAhpbHN0AAAACGZyZWUAAAArbWRhdAAAAB9liIQ6EYoAAhhxwABOMjgACiJJycnXXXXXXXXXXXXg';
const HDR =
  'AAAAIGZ0eXBpc29tAAACAGlzb21pc28yYXZjMW1wNDEAAALLbW9vdgAAAGxtdmhkAAAAAAAAAAAAAAAAAAAD6AAAA+gAAQAAAQAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAgAAAhp0cmFrAAAAXHRraGQAAAADAAAAAAAAAAAAAAABAAAAAAAAA+gAAAAAAAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAABAAAAAAEAAAABAAAAAAAG2bWRpYQAAACBtZGhkAAAAAAAAAAAAAAAAAABAAAAAQABVxAAAAAAALWhkbHIAAAAAAAAAAHZpZGUAAAAAAAAAAAAAAABWaWRlb0hhbmRsZXIAAAABYW1pbmYAAAAUdm1oZAAAAAEAAAAAAAAAAAAAACRkaW5mAAAAHGRyZWYAAAAAAAAAAQAAAAx1cmwgAAAAAQAAASFzdGJsAAAAvXN0c2QAAAAAAAAAAQAAAK1hdmMxAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAAAAEAAQABIAAAASAAAAAAAAAABDExhdmMgbGlieDI2NAAAAAAAAAAAAAAAAAAAAAAAAAAAGP//AAAAM2F2Y0MBQsAK/+EAGmdCwArZBCbAW4SJBKAAAAMAIAAAAwBB4kTJAQAGaMuASyyAAAAAEHBhc3AAAAABAAAAAQAAABRidHJ0AAAAAAAAARgAAAEYAAAAGHN0dHMAAAAAAAAAAQAAAAEAAEAAAAAAHHN0c2MAAAAAAAAAAQAAAAEAAAABAAAAAQAAABRzdHN6AAAAAAAAACMAAAABAAAAFHN0Y28AAAAAAAAAAQAAAvsAAAA9dWR0YQAAADVtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABtZGlyYXBwbAAAAAAAAAAAAAAAAAhpbHN0AAAACGZyZWUAAAArbWRhdAAAAB9liIQ6EYoAAhhxwABOMjgACiJJycnXXXXXXXXXXXXg';

/** How far a browser's own rounding may take it from a reading, in levels. */
const TOLERANCE = 4;

const READINGS = /* @__PURE__ */ (['smpte170m', 'bt709', 'bt2020-ncl'] as const).flatMap(
  (matrix): Reading[] => [
    { matrix, fullRange: false },
    { matrix, fullRange: true },
    { matrix, fullRange: false, isCapped: true },
  ],
);

/** `rgb = matrix * yuv + offset`. */
export function conversionOf(reading: Reading): { matrix: mat3; offset: vec3 } {
  const { matrix, offset } = yuvToRgb(reading.matrix, reading.fullRange, 8);
  const excess = reading.isCapped ? Math.max(0, matrix[5] - 2) : 0;
  matrix[5] -= excess;
  offset[2] += (excess * 128) / 255;
  return { matrix, offset };
}

/** No browser says how it converts video, and the tags on its frames are not what it goes by. So we look. */
export async function observeHabits(paint: Painter): Promise<Habits> {
  const read = (clip: string): Promise<Reading | undefined> =>
    colorOf(clip, paint).then(nearestReading, () => undefined);
  return { untagged: await read(UNTAGGED), hdr: await read(HDR) };
}

async function colorOf(clip: string, paint: Painter): Promise<Uint8ClampedArray> {
  const bytes = Uint8Array.from(atob(clip), (letter) => letter.charCodeAt(0));
  const file = await MovieFile.open(locateMovie(bytes, undefined), {});
  try {
    const canvas = createCanvas2D([1, 1]);
    await paint(file, canvas);
    return canvas.getImageData(0, 0, 1, 1).data;
  } finally {
    file.dispose();
  }
}

function nearestReading(color: Uint8ClampedArray): Reading | undefined {
  const errorOf = (reading: Reading): number => {
    const { matrix, offset } = conversionOf(reading);
    const rgb = vec3.transformMat3([0, 0, 0], YUV, matrix);
    return Math.max(...[0, 1, 2].map((at) => Math.abs((rgb[at]! + offset[at]!) * 255 - color[at]!)));
  };
  return [...READINGS]
    .sort((a, b) => errorOf(a) - errorOf(b))
    .find((reading) => errorOf(reading) <= TOLERANCE);
}
