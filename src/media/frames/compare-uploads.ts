import type { vec3 } from 'gl-matrix';
import type { Point } from '../../base/geometry.js';
import type { Pixels } from '../pictures.js';
import type { FrameInit } from './frame-init.js';
import { CONVERSIONS, correctionBetween, errorUnder, type YuvConversion } from './yuv-conversion.js';

/** Pictures are compared at this many points a side. */
const GRID = 48;
/** In levels. More would show as a veil where a gift is clear. */
const FAITHFUL = 2.5;
/** A browser may manage colour on a 2D canvas and not in an upload. A wrong turn or alpha is further out than that. */
const GROSS = 24;
/** A playing element may move on between two looks at it. */
const GROSS_SHARE = 0.05;

/** It keeps off the last row and column, where an upload may blend a frame's padding in. */
function gridOver({ width, height }: Pixels): Point[] {
  return Array.from({ length: GRID ** 2 }, (_, index) => [
    Math.floor((((index % GRID) + 0.5) / GRID) * (width - 1)),
    Math.floor(((Math.floor(index / GRID) + 0.5) / GRID) * (height - 1)),
  ]);
}

function pixelAt({ width, data }: Pixels, [x, y]: Point): Uint8ClampedArray {
  const at = 4 * (y * width + x);
  return data.subarray(at, at + 4);
}

/**
 * Whether the browser made `uploaded` from these I420 or NV12 planes by the `wanted` conversion. It cannot tell from a
 * picture that another conversion would have made too.
 */
export function isConvertedAs(
  wanted: YuvConversion,
  uploaded: Pixels,
  planes: Uint8Array,
  { layout, codedWidth, codedHeight }: FrameInit,
): boolean | undefined {
  const [luma, first, second] = layout as { offset: number; stride: number }[];
  const chromaAt = (channel: number, x: number, y: number): number => {
    const { offset, stride } = (channel && second) || first!;
    const column = Math.min(Math.max(x, 0), codedWidth - 1) >> 1;
    const row = Math.min(Math.max(y, 0), codedHeight - 1) >> 1;
    return planes[offset + row * stride + (second ? column : 2 * column + channel)]!;
  };
  const samples = gridOver(uploaded).map(([x, y]) => {
    const yuv: vec3 = [planes[luma!.offset + y * luma!.stride + x]!, chromaAt(0, x, y), chromaAt(1, x, y)];
    // Browsers interpolate chroma in their own ways, so more is allowed where it changes.
    let change = 0;
    for (const channel of [0, 1])
      for (const across of [-2, 0, 2])
        for (const down of [-2, 0, 2])
          change = Math.max(change, Math.abs(chromaAt(channel, x + across, y + down) - yuv[channel + 1]!));
    return { yuv, rgb: pixelAt(uploaded, [x, y]), allowed: FAITHFUL + 2 * change };
  });
  const fits = (conversion: YuvConversion): boolean => {
    const errorOf = errorUnder(conversion);
    return samples.every(({ yuv, rgb, allowed }) => errorOf(yuv, rgb) <= allowed);
  };
  if (!fits(wanted)) return false;
  return CONVERSIONS.some((other) => correctionBetween(other, wanted) && fits(other)) ? undefined : true;
}

/**
 * Whether a premultiplied upload lies as the straight `drawn` does, and has its alpha. It cannot tell from a picture
 * that is the same upside down.
 */
export function isLaidOutAs(drawn: Pixels, uploaded: Pixels): boolean | undefined {
  const points = gridOver(drawn);
  const matches = (placeOf: (point: Point) => Point): boolean => {
    const isOff = (point: Point): boolean => {
      const wanted = pixelAt(drawn, point);
      return pixelAt(uploaded, placeOf(point)).some(
        (level, at) => Math.abs(level - wanted[at]! * (at < 3 ? wanted[3]! / 255 : 1)) > GROSS,
      );
    };
    return points.filter(isOff).length <= GROSS_SHARE * points.length;
  };
  if (!matches((point) => point)) return false;
  return matches(([x, y]) => [drawn.width - 1 - x, drawn.height - 1 - y]) ? undefined : true;
}
