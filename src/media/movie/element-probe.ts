import { lazy } from '../../base/lazy.js';
import type { StreamFormat } from '../decode/stream.js';
import type { ColorSpace, FrameOptions } from '../frames/frame-init.js';
import { checkMatrix, untaggedMatrix } from '../frames/frame-shape.js';
import { conversionGiving, correctionBetween, type YuvConversion } from '../frames/yuv-conversion.js';
import { isH264 } from '../h265/packet-units.js';
import { locateMovie } from './movie-bytes.js';
import { MovieFile } from './movie-file.js';

/** How a `<video>` converted two known clips. Nothing, if it did more than apply a matrix, or failed. */
export interface ColorProbe {
  /** Of a clip that is tagged as full range, and names no matrix. */
  readonly untagged?: YuvConversion;
  /** Of a clip that is tagged as full range, BT.2020 and HLG. */
  readonly hdr?: YuvConversion;
}

/** Gives the first pixel of a file, as a `<video>` converts it. */
export type FirstPixel = (file: MovieFile) => Promise<ArrayLike<number>>;

/** Each clip is one 64×64 frame of H.264 in `PROBE_YUV`. */
const UNTAGGED =
  'AAAAIGZ0eXBpc29tAAACAGlzb21pc28yYXZjMW1wNDEAAALIbW9vdgAAAGxtdmhkAAAAAAAAAAAAAAAAAAAD6AAAA+gAAQAAAQAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAgAAAhd0cmFrAAAAXHRraGQAAAADAAAAAAAAAAAAAAABAAAAAAAAA+gAAAAAAAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAABAAAAAAEAAAABAAAAAAAGzbWRpYQAAACBtZGhkAAAAAAAAAAAAAAAAAABAAAAAQABVxAAAAAAALWhkbHIAAAAAAAAAAHZpZGUAAAAAAAAAAAAAAABWaWRlb0hhbmRsZXIAAAABXm1pbmYAAAAUdm1oZAAAAAEAAAAAAAAAAAAAACRkaW5mAAAAHGRyZWYAAAAAAAAAAQAAAAx1cmwgAAAAAQAAAR5zdGJsAAAAunN0c2QAAAAAAAAAAQAAAKphdmMxAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAAAAEAAQABIAAAASAAAAAAAAAABDExhdmMgbGlieDI2NAAAAAAAAAAAAAAAAAAAAAAAAAAAGP//AAAAMGF2Y0MBQsAK/+EAF2dCwArZBCbAWyAAAAMAIAAAAwBB4kTJAQAGaMuASyyAAAAAEHBhc3AAAAABAAAAAQAAABRidHJ0AAAAAAAAARgAAAEYAAAAGHN0dHMAAAAAAAAAAQAAAAEAAEAAAAAAHHN0c2MAAAAAAAAAAQAAAAEAAAABAAAAAQAAABRzdHN6AAAAAAAAACMAAAABAAAAFHN0Y28AAAAAAAAAAQAAAvgAAAA9dWR0YQAAADVtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABtZGlyYXBwbAAAAAAAAAAAAAAAAAhpbHN0AAAACGZyZWUAAAArbWRhdAAAAB9liIQ6EYoAAhhxwABOMjgACiJJycnXXXXXXXXXXXXg';
const HDR =
  'AAAAIGZ0eXBpc29tAAACAGlzb21pc28yYXZjMW1wNDEAAALLbW9vdgAAAGxtdmhkAAAAAAAAAAAAAAAAAAAD6AAAA+gAAQAAAQAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAgAAAhp0cmFrAAAAXHRraGQAAAADAAAAAAAAAAAAAAABAAAAAAAAA+gAAAAAAAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAABAAAAAAEAAAABAAAAAAAG2bWRpYQAAACBtZGhkAAAAAAAAAAAAAAAAAABAAAAAQABVxAAAAAAALWhkbHIAAAAAAAAAAHZpZGUAAAAAAAAAAAAAAABWaWRlb0hhbmRsZXIAAAABYW1pbmYAAAAUdm1oZAAAAAEAAAAAAAAAAAAAACRkaW5mAAAAHGRyZWYAAAAAAAAAAQAAAAx1cmwgAAAAAQAAASFzdGJsAAAAvXN0c2QAAAAAAAAAAQAAAK1hdmMxAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAAAAEAAQABIAAAASAAAAAAAAAABDExhdmMgbGlieDI2NAAAAAAAAAAAAAAAAAAAAAAAAAAAGP//AAAAM2F2Y0MBQsAK/+EAGmdCwArZBCbAW4SJBKAAAAMAIAAAAwBB4kTJAQAGaMuASyyAAAAAEHBhc3AAAAABAAAAAQAAABRidHJ0AAAAAAAAARgAAAEYAAAAGHN0dHMAAAAAAAAAAQAAAAEAAEAAAAAAHHN0c2MAAAAAAAAAAQAAAAEAAAABAAAAAQAAABRzdHN6AAAAAAAAACMAAAABAAAAFHN0Y28AAAAAAAAAAQAAAvsAAAA9dWR0YQAAADVtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABtZGlyYXBwbAAAAAAAAAAAAAAAAAhpbHN0AAAACGZyZWUAAAArbWRhdAAAAB9liIQ6EYoAAhhxwABOMjgACiJJycnXXXXXXXXXXXXg';

/** No browser says how it converts video, so we look. */
export async function probeColor(firstPixel: FirstPixel): Promise<ColorProbe> {
  const probe = (clip: string): Promise<YuvConversion | undefined> =>
    conversionOf(
      Uint8Array.from(atob(clip), (letter) => letter.charCodeAt(0)),
      firstPixel,
    ).catch(() => undefined);
  return { untagged: await probe(UNTAGGED), hdr: await probe(HDR) };
}

/** Whether the browser must guess a matrix for it, in a codec of which the H.264 clips tell nothing. */
export function needsOwnProbe({ tags, config, hasAlphaStream }: StreamFormat): boolean {
  return !tags.matrix && !hasAlphaStream && !isH264(config);
}

/** How a `<video>` converts a clip that is coded as this stream is. */
export async function probeStream(
  format: StreamFormat,
  firstPixel: FirstPixel,
): Promise<YuvConversion | undefined> {
  const { clipLike } = await lazy('movies', import('./probe-clip.js'));
  return conversionOf(await clipLike(format), firstPixel);
}

async function conversionOf(clip: Uint8Array, firstPixel: FirstPixel): Promise<YuvConversion | undefined> {
  const file = await MovieFile.open(locateMovie(clip, {}), {});
  return conversionGiving(await firstPixel(file).finally(() => file.dispose()));
}

/** What to say of the RGB that a `<video>` makes of a stream, so that it looks as its planes would have. `own` is from `probeStream`. */
export function correctionFrom(
  { untagged, hdr }: ColorProbe,
  format: StreamFormat,
  own?: YuvConversion,
): FrameOptions {
  if (!untagged) return {};
  const { tags, config, hasAlphaStream } = format;
  const { matrix, fullRange, primaries, transfer } = config.colorSpace as ColorSpace & YuvConversion;
  const obeysMatrix = !hdr || hdr.matrix === 'bt2020-ncl';
  // Firefox has another decoder for WebM with alpha, and that one guesses a matrix by size, as we do.
  const guess =
    untagged.matrix === 'bt709' && !hasAlphaStream ? 'bt709' : untaggedMatrix(config.codedHeight!);
  const used: YuvConversion = own ?? {
    matrix: checkMatrix((obeysMatrix && tags.matrix) || guess),
    fullRange: !!tags.fullRange && ((tags.matrix ? hdr : untagged)?.fullRange ?? true),
    isCapped: untagged.isCapped,
  };
  return {
    correction: correctionBetween(used, { matrix, fullRange }),
    // A browser that did more to the HDR clip than apply a matrix maps gamut and tones by itself.
    colorSpace: { matrix: used.matrix, ...(hdr && { primaries, transfer }) },
  };
}
