import { show } from '../../base/errors.js';
import type { Bytes, FrameInit } from './frame-init.js';
import { invalidFrame, rowOf, wholeNumber, type FrameShape } from './frame-shape.js';
import type { PlaneFormat } from './pixel-formats.js';

/** One plane's bytes, from its first sample to its last. */
export interface Plane {
  readonly bytes: Uint8Array;
  readonly stride: number;
}

export function isBytes(value: unknown): value is Bytes {
  // Unlike `instanceof`, this holds for shared buffers and for buffers from another realm.
  return ArrayBuffer.isView(value) || Object.prototype.toString.call(value).endsWith('ArrayBuffer]');
}

export function toBytes(data: unknown, name: string): Uint8Array {
  if (!isBytes(data)) throw invalidFrame(`${name} is ${show(data)}. Pass a typed array or an ArrayBuffer.`);
  if (!data.byteLength) return new Uint8Array(0);
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}

/** Bytes suit any format. A wider array's numbers must be the format's samples, or its whole pixels. */
function checkSampleType(data: unknown, shape: FrameShape): void {
  const { bits, model } = rowOf(shape);
  const { BYTES_PER_ELEMENT: width = 1 } = data as Partial<Uint8Array>;
  if (width === 1 || (width === (model === 'rgb' ? 4 : Math.ceil(bits / 8)) && !isFloats(data))) return;
  throw invalidFrame(
    `${shape.format} has ${bits}-bit samples, and was given ${show(data)}. Pass a ${bits > 8 ? 'Uint16Array' : 'Uint8Array'}. Only GREY takes floats.`,
  );
}

const isFloats = (data: unknown): data is Float32Array => show(data).includes('Float');

/** A mask of floats from 0 to 1, as segmentation models give, in bytes. Any other frame stays as it is. */
export function quantised(
  data: Bytes | readonly Bytes[],
  init: FrameInit,
): [Bytes | readonly Bytes[], FrameInit] {
  const [floats, ...rest] = [data].flat();
  if (init.format !== 'GREY' || rest.length || !isFloats(floats)) return [data, init];
  const bytes = new Uint8ClampedArray(floats.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = 255 * floats[at]!;
  const inSamples = (count: number | undefined): number | undefined =>
    count && count / floats.BYTES_PER_ELEMENT;
  const layout = init.layout?.map(({ offset, stride }) => ({
    offset: inSamples(offset),
    stride: inSamples(stride),
  }));
  return [bytes, { ...init, layout, colorSpace: { ...init.colorSpace, fullRange: true } }];
}

/** A plane's size with no padding. */
export function extentOf(
  { block, samples }: PlaneFormat,
  shape: FrameShape,
): [rowBytes: number, rows: number] {
  const [width, height] = shape.coded;
  return [
    Math.ceil(width / block[0]) * samples * Math.ceil(rowOf(shape).bits / 8),
    Math.ceil(height / block[1]),
  ];
}

/** Finds each plane in the caller's data, and checks that all of it is there. */
export function locatePlanes(
  data: Bytes | readonly Bytes[],
  layout: FrameInit['layout'],
  shape: FrameShape,
): Plane[] {
  const { planes } = rowOf(shape);
  const separate = Array.isArray(data);
  for (const [name, list] of [
    ['data', separate ? data : undefined],
    ['layout', layout],
  ] as const) {
    if (list && list.length !== planes.length) {
      const names = planes.map((plane) => plane.name).join(', ');
      throw invalidFrame(
        `${name} has ${list.length} planes. ${shape.format} needs ${planes.length}: ${names}.`,
      );
    }
  }
  let next = 0;
  return planes.map((plane, index) => {
    const label = `The ${plane.name} plane`;
    const samples: unknown = separate ? data[index] : data;
    const bytes = toBytes(samples, separate ? label : 'data');
    checkSampleType(samples, shape);
    const [rowBytes, rows] = extentOf(plane, shape);
    const stride = wholeNumber(`${label}'s stride`, layout?.[index]?.stride ?? rowBytes, rowBytes);
    const offset = wholeNumber(`${label}'s offset`, layout?.[index]?.offset ?? (separate ? 0 : next), 0);
    const end = offset + stride * (rows - 1) + rowBytes;
    if (end > bytes.length) {
      throw invalidFrame(
        `${label} of this ${shape.coded.join('×')} ${shape.format} frame ends at byte ${end}, but its data has ${bytes.length}. Check the format, size and layout.`,
      );
    }
    next = offset + stride * rows;
    return { bytes: bytes.subarray(offset, end), stride };
  });
}
