import { FramepipeError, show } from '../../base/errors.js';
import { exceedsLimits, liesWithin, type Rect, type Size } from '../../base/geometry.js';
import { LUMA_WEIGHTS, type Matrix } from '../yuv.js';
import type { ChromaLocation, Correction, FrameInit } from './frame-init.js';
import { PIXEL_FORMATS, type FormatRow, type PixelFormat } from './pixel-formats.js';

export type HdrTransfer = 'pq' | 'hlg';
type Rotation = NonNullable<FrameInit['rotation']>;

/** All about a frame that decides how it is drawn, checked and with its defaults filled in. */
export interface FrameShape {
  readonly format: PixelFormat;
  readonly coded: Size;
  readonly visible: Rect;
  readonly display: Size;
  readonly rotation: Rotation;
  readonly flip: boolean;
  readonly matrix: Matrix;
  readonly fullRange: boolean;
  readonly primaries: string;
  /** Any other transfer is shown as it is. */
  readonly hdr?: HdrTransfer;
  readonly chromaLocation: ChromaLocation;
  readonly premultiplied: boolean;
  readonly correction?: Correction;
  readonly centredChroma?: boolean;
  readonly spoilt?: readonly [number, number];
  readonly unmanaged?: boolean;
}

export const MATRICES = [...Object.keys(LUMA_WEIGHTS), 'rgb'] as Matrix[];
export const PRIMARIES = ['bt709', 'bt470bg', 'smpte170m', 'bt2020', 'smpte432'];

export function invalidFrame(message: string): FramepipeError {
  return new FramepipeError('INVALID_FRAME', message);
}

export function rowOf({ format }: FrameShape): FormatRow {
  return PIXEL_FORMATS.get(format)!;
}

export function wholeNumber(name: string, value: unknown, min: number): number {
  if (Number.isSafeInteger(value) && (value as number) >= min) return value as number;
  throw invalidFrame(`${name} is ${show(value)}. It must be a whole number, ${min} or more.`);
}

function oneOf<Value>(name: string, value: unknown, options: readonly Value[]): Value {
  if (options.includes(value as Value)) return value as Value;
  throw invalidFrame(`${name} is ${show(value)}. Use one of ${options.map(show).join(', ')}.`);
}

export function checkMatrix(matrix: string): Matrix {
  return oneOf('colorSpace.matrix', matrix, MATRICES);
}

/** The usual guess, by how many rows the picture has. */
export function untaggedMatrix(rows: number): Matrix {
  return rows < 720 ? 'smpte170m' : 'bt709';
}

export function shapeOf(init: FrameInit, maxTextureSize = Infinity): FrameShape {
  const { format, colorSpace, timestamp } = init;
  if (!PIXEL_FORMATS.has(format)) {
    throw new FramepipeError(
      'UNSUPPORTED',
      `format is ${show(format)}. Use one of ${[...PIXEL_FORMATS.keys()].join(', ')}.`,
    );
  }
  if (timestamp !== undefined && !Number.isFinite(timestamp)) {
    throw invalidFrame(`timestamp is ${show(timestamp)}. It must be a number of microseconds.`);
  }
  const coded: Size = [
    wholeNumber('codedWidth', init.codedWidth, 1),
    wholeNumber('codedHeight', init.codedHeight, 1),
  ];
  const visible = visibleRectOf(init, coded);
  const rotation = oneOf<Rotation>('rotation', init.rotation ?? 0, [0, 90, 180, 270]);
  const display = displaySizeOf(init, rotation % 180 ? [visible[3], visible[2]] : [visible[2], visible[3]]);
  if (Math.max(visible[2], visible[3], ...display) > maxTextureSize || exceedsLimits(display)) {
    throw new FramepipeError(
      'TOO_LARGE',
      `A ${visible[2]}×${visible[3]} frame shown at ${display.join('×')} is over this GPU's limit of ${maxTextureSize} pixels a side. Push a smaller one.`,
    );
  }
  return {
    format,
    coded,
    visible,
    display,
    rotation,
    flip: oneOf('flip', init.flip ?? false, [false, true]),
    matrix: checkMatrix(colorSpace?.matrix ?? untaggedMatrix(visible[3])),
    fullRange: oneOf('colorSpace.fullRange', colorSpace?.fullRange ?? format === 'GREY', [false, true]),
    primaries: oneOf('colorSpace.primaries', colorSpace?.primaries ?? 'bt709', PRIMARIES),
    hdr: (['pq', 'hlg'] as const).find((transfer) => transfer === colorSpace?.transfer),
    chromaLocation: oneOf<ChromaLocation>('chromaLocation', init.chromaLocation ?? 'left', [
      'left',
      'center',
      'top-left',
    ]),
    premultiplied: oneOf('premultiplied', init.premultiplied ?? false, [false, true]),
    correction: init.correction,
    centredChroma: init.centredChroma,
    spoilt: init.spoilt,
    unmanaged: init.unmanaged,
  };
}

function visibleRectOf({ visibleRect }: FrameInit, coded: Size): Rect {
  const x = wholeNumber('visibleRect.x', visibleRect?.x ?? 0, 0);
  const y = wholeNumber('visibleRect.y', visibleRect?.y ?? 0, 0);
  const width = wholeNumber('visibleRect.width', visibleRect?.width ?? coded[0] - x, 1);
  const rect: Rect = [x, y, width, wholeNumber('visibleRect.height', visibleRect?.height ?? coded[1] - y, 1)];
  if (liesWithin(rect, coded)) return rect;
  throw invalidFrame(`visibleRect is ${show(rect)}. It must lie inside the coded ${coded.join('×')}.`);
}

function displaySizeOf({ displayWidth, displayHeight }: FrameInit, upright: Size): Size {
  return [
    wholeNumber('displayWidth', displayWidth ?? upright[0], 1),
    wholeNumber('displayHeight', displayHeight ?? upright[1], 1),
  ];
}
