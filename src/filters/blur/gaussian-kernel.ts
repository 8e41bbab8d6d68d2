import { MAX_PAIRS } from './weighted-sum.js';

interface Kernel {
  /** The share of a read at the centre. */
  readonly middle: number;
  readonly pairs: readonly (readonly [offset: number, weight: number])[];
}

/**
 * The reads that cover so many σ each way from a centre that lies `shift` past a pixel's. Each falls between two
 * pixels and weighs both. If that leaves the innermost pixels over, a read at the centre takes them.
 */
export function kernelFor(sigma: number, extent: number, shift: 0 | 0.5): Kernel {
  const weights = weightsFor(sigma, extent, shift);
  const count = weights.length;
  const pairs: [number, number][] = [];
  for (let far = count - 1; far > 0; far -= 2) {
    const weight = weights[far - 1]! + weights[far]!;
    pairs.push([far + shift - weights[far - 1]! / weight, weight]);
  }
  return { middle: count % 2 ? 2 * weights[0]! : 0, pairs };
}

/** The weights of the pixels from the centre outwards. The two sides share a pixel that lies on the centre. */
export function weightsFor(sigma: number, extent: number, shift: 0 | 0.5): number[] {
  const count = Math.min(Math.max(Math.ceil(extent * sigma + 0.5 - shift), 2), 2 * MAX_PAIRS + 1);
  const weights = Array.from({ length: 2 * count }, (_, at) =>
    at + shift ? Math.exp(-(((at + shift) / sigma) ** 2) / 2) : 0.5,
  );
  const total = 2 * sumOf(weights);
  // The tail's weight goes to the last pixel, which is the least that it can move.
  weights.push(sumOf(weights.splice(count - 1)));
  return weights.map((weight) => weight / total);
}

function sumOf(values: number[]): number {
  return values.reduce((sum, value) => sum + value);
}
