import { FramepipeError, show } from '../base/errors.js';

/** How sure a model is that each pixel is the person. It lies over the whole frame, whatever its size. */
export interface MaskData {
  /** One value a pixel, top row first: floats from 0 to 1, or bytes from 0 to 255. */
  readonly data: Float32Array | Uint8Array | Uint8ClampedArray;
  readonly width: number;
  readonly height: number;
}

/** Every device has textures of this size. */
const MAX_SIDE = 2048;

/** A mask's values as bytes. It throws if a model has given anything else. */
export function bytesOfMask(owner: string, mask: MaskData): Uint8Array {
  const { data, width, height } = Object(mask) as MaskData;
  const isSide = (side: number): boolean => Number.isInteger(side) && side > 0 && side <= MAX_SIDE;
  const isList = [Float32Array, Uint8Array, Uint8ClampedArray].some((kind) => data instanceof kind);
  if (!isList || !isSide(width) || !isSide(height) || data.length !== width * height) {
    const given = `${isList ? `${data.length} values` : show(data)} for ${show(width)}×${show(height)} pixels`;
    throw new FramepipeError(
      'INVALID_MODEL',
      `${owner}'s model gave ${given}. Return { data, width, height }, with one float or byte a pixel and at most ${MAX_SIDE} a side.`,
    );
  }
  const bytes = new Uint8ClampedArray(data.length);
  const scale = data instanceof Float32Array ? 255 : 1;
  for (let at = 0; at < bytes.length; at++) bytes[at] = data[at]! * scale;
  return new Uint8Array(bytes.buffer);
}
