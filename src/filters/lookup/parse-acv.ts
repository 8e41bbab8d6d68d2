import { FramepipeError, show } from '../../base/errors.js';
import type { Point } from '../../base/geometry.js';

/** Parameters for `toneCurve`. */
export interface ToneCurves {
  /** Applied last, to all three channels. */
  readonly rgbCompositeControlPoints: readonly Point[];
  readonly redControlPoints: readonly Point[];
  readonly greenControlPoints: readonly Point[];
  readonly blueControlPoints: readonly Point[];
}

/**
 * Reads a Photoshop `.acv` file for an RGB image, as parameters for `toneCurve`. Curves past the first four, which
 * are for other channels, are ignored.
 *
 * @throws `INVALID_TABLE`, naming the field, if the file is damaged.
 */
export function parseAcv(file: ArrayBuffer | ArrayBufferView): ToneCurves {
  if (!(file instanceof ArrayBuffer || ArrayBuffer.isView(file)))
    throw new FramepipeError('INVALID_ARGUMENT', `parseAcv was given ${show(file)}. Pass the file's bytes.`);
  const view = ArrayBuffer.isView(file)
    ? new DataView(file.buffer, file.byteOffset, file.byteLength)
    : new DataView(file);
  let offset = 0;
  const refuse = (problem: string): never => {
    throw new FramepipeError(
      'INVALID_TABLE',
      `The .acv file ${problem}. Save it again from Photoshop's Curves.`,
    );
  };
  const read = (field: string, allows: (value: number) => boolean): number => {
    if (offset + 2 > view.byteLength) refuse(`ends at byte ${view.byteLength}, before ${field}`);
    const value = view.getUint16(offset);
    if (!allows(value)) refuse(`has ${value} as ${field}, at byte ${offset}`);
    offset += 2;
    return value;
  };

  read('its version', (value) => value === 1 || value === 4);
  const count = read('its number of curves', (value) => value > 0);
  const curve = (index: number, name: string): Point[] => {
    if (index >= count) return [];
    const length = read(`the ${name} curve's number of points`, (value) => value >= 2 && value <= 256);
    return Array.from({ length }, (_, point) => {
      const level = (): number =>
        read(`point ${point + 1} of the ${name} curve`, (value) => value <= 255) / 255;
      const [output, input] = [level(), level()];
      return [input, output];
    });
  };
  return {
    rgbCompositeControlPoints: curve(0, 'composite'),
    redControlPoints: curve(1, 'red'),
    greenControlPoints: curve(2, 'green'),
    blueControlPoints: curve(3, 'blue'),
  };
}
