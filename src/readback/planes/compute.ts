// Works a formula out two rows at a time, so that all of it stays in the processor's cache.
import type { Size } from '../../base/geometry.js';
import type { Plane } from '../../media/frames/planes.js';
import { rgbToYuv, yuvToRgb } from '../../media/yuv.js';
import type { Original } from '../originals.js';
import type { YuvCoding } from '../raw-frames.js';
import type { Formula } from './formula.js';
import { GROUP_BYTES, GROUP_PIXELS, type Kernels } from './kernels.js';
import type { Form } from './linear-glsl.js';
import type { Overlay } from './overlay.js';

const PAGE_BYTES = 65536;
/** A vector that is loaded at the end of a row reaches this far past it. */
const MARGIN = 16;

/** Fills the row of floats at `out` with row `y` of a picture. */
type Step = (y: number, out: number, inputs: readonly number[]) => void;

/** A constant, and a factor for each column, of one row of a matrix. */
const rowOf = (
  matrix: ArrayLike<number>,
  offset: ArrayLike<number>,
  row: number,
  scales = [1, 1, 1],
): Form => [offset[row]!, ...scales.map((scale, column) => matrix[3 * column + row]! * scale)];

/** One frame's use of the kernels and their memory. */
export class Computation {
  private readonly groups: number;
  private used = 0;
  private bytes: Uint8Array;

  constructor(
    private readonly kernels: Kernels,
    private readonly size: Size,
  ) {
    this.groups = Math.ceil(size[0] / GROUP_PIXELS);
    this.bytes = new Uint8Array(kernels.memory.buffer);
  }

  /** Writes the last of `formulas`, which follow their inputs, into planes of I420. */
  run(
    formulas: readonly Formula[],
    overlays: ReadonlyMap<Formula, Overlay>,
    coding: Required<YuvCoding>,
    planes: readonly Plane[],
  ): void {
    const { groups, kernels } = this;
    const [width, height] = this.size;
    const rows = [0, 1].map(() => formulas.map(() => this.reserve(groups * GROUP_BYTES)));
    const steps = formulas.map((formula) => {
      if (formula.kind === 'original') return this.decoding(formula.original);
      return formula.kind === 'linear'
        ? this.combining(formula.color, formula.inputs.length)
        : this.laying(overlays.get(formula)!);
    });
    const inputs = rows.map((row) =>
      formulas.map((formula) => formula.inputs.map((input) => row[formulas.indexOf(input)]!)),
    );
    const { matrix, offset } = rgbToYuv(coding.matrix, coding.fullRange);
    const weights = this.weightsOf(
      [0, 1, 2].map((row) => rowOf(matrix, offset, row)),
      3,
    );
    const [upperY, lowerY, u, v] = this.reserveRows(4) as [number, number, number, number];
    const write = (plane: number, row: number, from: number): void => {
      const { bytes, stride } = planes[plane]!;
      bytes.set(this.bytes.subarray(from, from + (plane ? width / 2 : width)), row * stride);
    };
    for (let y = 0; y < height; y += 2) {
      rows.forEach((row, half) =>
        steps.forEach((step, index) => step(y + half, row[index]!, inputs[half]![index]!)),
      );
      kernels.encode(0, groups, weights, rows[0]!.at(-1)!, rows[1]!.at(-1)!, upperY, lowerY, u, v);
      write(0, y, upperY);
      write(0, y + 1, lowerY);
      write(1, y / 2, u);
      write(2, y / 2, v);
    }
  }

  private decoding({ planes, matrix: name, fullRange }: Original): Step {
    const [width, height] = this.size;
    const { matrix, offset } = yuvToRgb(name, fullRange, 8);
    const weights = this.weightsOf(
      [0, 1, 2].map((row) => rowOf(matrix, offset, row, [1 / 255, 1 / 1020, 1 / 1020])),
      3,
    );
    const [[luma], us, vs] = [this.reserveRows(1), this.reserveRows(2), this.reserveRows(2)];
    const read = (plane: number, row: number, to: number): void => {
      const { bytes, stride } = planes[plane]!;
      const [start, length] = [row * stride, plane ? width / 2 : width];
      this.bytes.set(bytes.subarray(start, start + length), to);
      this.bytes[to + length] = bytes[start + length - 1]!;
    };
    // Rows come in order, so each of chroma is read once, into the place of the one before the last.
    let newest = -1;
    return (y, out) => {
      const near = y >> 1;
      const far = Math.min(Math.max(y % 2 ? near + 1 : near - 1, 0), height / 2 - 1);
      read(0, y, luma!);
      if (far > newest) {
        newest = far;
        read(1, far, us[far % 2]!);
        read(2, far, vs[far % 2]!);
      }
      this.kernels.decode(
        0,
        this.groups,
        weights,
        out,
        luma!,
        us[near % 2]!,
        us[far % 2]!,
        vs[near % 2]!,
        vs[far % 2]!,
      );
    };
  }

  private combining(color: readonly Form[], inputCount: number): Step {
    const weights = this.weightsOf(color, 3 * inputCount);
    const combine = this.kernels.combine[inputCount]!;
    return (_, out, [first = 0, second = 0]) => combine(0, this.groups, weights, out, first, second);
  }

  private laying({ area: [left, top, width, height], pixels }: Overlay): Step {
    const rgba = this.reserve(4 * GROUP_PIXELS * this.groups);
    const [first, end] = [Math.floor(left / GROUP_PIXELS), Math.ceil((left + width) / GROUP_PIXELS)];
    return (y, out, [under = 0]) => {
      this.bytes.copyWithin(out, under, under + this.groups * GROUP_BYTES);
      if (y < top || y >= top + height) return;
      this.bytes.set(pixels.subarray(4 * width * (y - top), 4 * width * (y - top + 1)), rgba + 4 * left);
      this.kernels.over(first, end, out, under, rgba);
    };
  }

  private weightsOf(forms: readonly Form[], variables: number): number {
    const numbers = forms.flatMap((form) =>
      Array.from({ length: variables + 1 }, (_, index) => form[index] ?? 0),
    );
    const address = this.reserve(4 * numbers.length);
    new Float32Array(this.bytes.buffer, address).set(numbers);
    return address;
  }

  /** Rows of a byte for each pixel. */
  private reserveRows(count: number): number[] {
    return Array.from({ length: count }, () => this.reserve(GROUP_PIXELS * this.groups));
  }

  /** Zeroed. */
  private reserve(length: number): number {
    const { memory } = this.kernels;
    const address = this.used;
    this.used += MARGIN * Math.ceil(length / MARGIN + 1);
    if (this.used > this.bytes.length) {
      memory.grow(Math.ceil((this.used - this.bytes.length) / PAGE_BYTES));
      this.bytes = new Uint8Array(memory.buffer);
    }
    this.bytes.fill(0, address, this.used);
    return address;
  }
}
