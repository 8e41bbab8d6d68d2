import type { Point } from '../../base/geometry.js';

/**
 * The natural cubic spline through `points`, in any order, kept within 0…1 and level beyond its ends.
 * Of two points with one x, the later counts. No points give the diagonal.
 */
export function splineThrough(points: readonly Point[]): (x: number) => number {
  if (!points.length) return (x) => x;
  const knots = [...new Map(points)].sort(([a], [b]) => a - b);
  const [xs, ys] = [knots.map(([x]) => x), knots.map(([, y]) => y)];
  const bends = secondDerivatives(xs, ys);
  const valueAt = (x: number): number => {
    const right = xs.findIndex((knot) => knot > x);
    if (right <= 0) return ys.at(right)!;
    const width = xs[right]! - xs[right - 1]!;
    const part = (knot: number, share: number): number =>
      ys[knot]! * share + (bends[knot]! * (share ** 3 - share) * width ** 2) / 6;
    const t = (x - xs[right - 1]!) / width;
    return part(right - 1, 1 - t) + part(right, t);
  };
  return (x) => Math.min(Math.max(valueAt(x), 0), 1);
}

/** Solves the spline's tridiagonal system, with no bend at either end. */
function secondDerivatives(xs: readonly number[], ys: readonly number[]): number[] {
  const bends = xs.map(() => 0);
  const upper = xs.map(() => 0);
  for (let at = 1; at < xs.length - 1; at++) {
    const [before, after] = [xs[at]! - xs[at - 1]!, xs[at + 1]! - xs[at]!];
    const turn = (ys[at + 1]! - ys[at]!) / after - (ys[at]! - ys[at - 1]!) / before;
    const pivot = 2 * (before + after) - before * upper[at - 1]!;
    upper[at] = after / pivot;
    bends[at] = (6 * turn - before * bends[at - 1]!) / pivot;
  }
  for (let at = xs.length - 2; at > 0; at--) bends[at]! -= upper[at]! * bends[at + 1]!;
  return bends;
}
