// The curve editor works on knots: a curve's points in 8-bit levels, from left to right.
import type { Point } from 'framepipe';
import { splineThrough, type ToneCurves } from 'framepipe/filters';
import { replaced } from './lists.js';

export const TOP = 255;

export type Channel = keyof ToneCurves;

export const CHANNELS: Record<Channel, { title: string; ink: string }> = {
  rgbCompositeControlPoints: { title: 'RGB', ink: 'var(--vp-c-text-1)' },
  redControlPoints: { title: 'Red', ink: '#f03e3e' },
  greenControlPoints: { title: 'Green', ink: '#37b24d' },
  blueControlPoints: { title: 'Blue', ink: '#4c6ef5' },
};

const DIAGONAL: Point[] = [
  [0, 0],
  [1, 1],
];

const levelWithin = (level: number, low = 0, high = TOP): number =>
  Math.min(Math.max(Math.round(level), low), high);

export function knotsOf(points: readonly Point[]): Point[] {
  const knots = (points.length ? points : DIAGONAL).map(([x, y]): Point => [TOP * x, TOP * y]);
  return knots.sort(([a], [b]) => a - b);
}

/** Four places tell the levels apart, and keep links and code short. */
export function toPoints(knots: readonly Point[]): Point[] {
  const share = (level: number): number => Number((level / TOP).toFixed(4));
  return knots.map(([x, y]) => [share(x), share(y)]);
}

/** A knot stops a level short of its neighbours, so that the order holds. */
export function withKnotMoved(knots: readonly Point[], index: number, [x, y]: Point): Point[] {
  const [left, right] = [knots[index - 1]?.[0] ?? -1, knots[index + 1]?.[0] ?? TOP + 1];
  return replaced(knots, index, [
    levelWithin(x, Math.round(left) + 1, Math.round(right) - 1),
    levelWithin(y),
  ]);
}

/** The new knot takes the place of one with the same input. */
export function withKnotAt(knots: readonly Point[], [x, y]: Point): { added: Point[]; index: number } {
  const knot: Point = [levelWithin(x), levelWithin(y)];
  const before = knots.filter(([input]) => Math.round(input) < knot[0]);
  const after = knots.filter(([input]) => Math.round(input) > knot[0]);
  return { added: [...before, knot, ...after], index: before.length };
}

/** The place on the curve in the middle of the longest stretch that has no knot. */
export function widestGap(knots: readonly Point[]): Point {
  const inputs = [0, ...knots.map(([x]) => x), TOP];
  const widths = inputs.slice(1).map((input, index) => input - inputs[index]!);
  const widest = widths.indexOf(Math.max(...widths));
  const x = Math.round(inputs[widest]! + widths[widest]! / 2);
  return [x, TOP * splineThrough(toPoints(knots))(x / TOP)];
}
