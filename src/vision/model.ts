import type { Abortable } from '../base/abort.js';
import { argumentError, show } from '../base/errors.js';
import { scaleSize, type Size } from '../base/geometry.js';
import { numberList } from '../base/params.js';

/** A small copy of a frame: upright sRGB, as opaque RGBA with the top row first. The bytes are the model's to keep. */
export interface ModelInput {
  readonly data: Uint8ClampedArray<ArrayBuffer>;
  readonly width: number;
  readonly height: number;
  /** The frame's, in microseconds. */
  readonly timestamp: number;
}

/** Anything that looks at a frame and answers. */
export interface VisionModel<Result> {
  /** The longer side of the copy that it wants, or a size that frames are stretched to. At most 4096. */
  readonly inputSize: number | Size;
  /** Awaited before each run, so it must be quick once it has succeeded. */
  load?(): Promise<void>;
  /** Each node that uses the model waits for one run before the next. `signal` aborts if it takes too long. */
  run(input: ModelInput, options: Abortable): Result | Promise<Result>;
}

const MAX_INPUT_SIDE = 4096;

export function checkModel(owner: string, model: unknown): void {
  const { run, inputSize } = Object(model) as Partial<VisionModel<unknown>>;
  const sides = numberList(typeof inputSize === 'number' ? [inputSize, inputSize] : inputSize, 2);
  const isSide = (side: number): boolean => Number.isInteger(side) && side > 0 && side <= MAX_INPUT_SIDE;
  if (typeof run !== 'function' || !sides?.every(isSide)) {
    throw argumentError(
      `${owner} was given ${show(model)}, which is not a model. Pass an object with run() and an inputSize of 1 to ${MAX_INPUT_SIDE} pixels.`,
    );
  }
}

export function inputSizeFor({ inputSize }: VisionModel<unknown>, frame: Size): Size {
  return typeof inputSize === 'number'
    ? scaleSize(frame, Math.min(1, inputSize / Math.max(...frame)))
    : inputSize;
}
