import { between, type Point, type Rect } from '../../base/geometry.js';

export function cornersOf([x, y, width, height]: Rect): Point[] {
  return [x, x + width].flatMap((u) => [y, y + height].map((v): Point => [u, v]));
}

export function boundsOf(points: readonly Point[]): Rect {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return between(Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys));
}

/** How near to `center` an area comes and how far it goes, with each axis multiplied by `aspect`. */
export function distancesFrom(
  center: Point,
  area: Rect,
  aspect: Point = [1, 1],
): [near: number, far: number] {
  const distance = (sign: number): number => {
    const side = (axis: 0 | 1): number => {
      const half = area[2 + axis]! / 2;
      return Math.max(0, Math.abs(area[axis] + half - center[axis]) + sign * half) * aspect[axis];
    };
    return Math.hypot(side(0), side(1));
  };
  return [distance(-1), distance(1)];
}

/** Holds the area scaled about a centre by any factor between the least and the greatest of `factors`. */
export function scaledAbout([left, top]: Point, area: Rect, factors: readonly number[]): Rect {
  return boundsOf(
    cornersOf(area).flatMap(([x, y]) =>
      factors.map((by): Point => [left + (x - left) * by, top + (y - top) * by]),
    ),
  );
}

/** The reach of a warp that scales by `factorAt(distance)`, which only rises or only falls, inside a circle. */
export function radialReach(
  center: Point,
  radius: number,
  aspect: Point,
  factorAt: (distance: number) => number,
): (area: Rect) => Rect {
  return (area) => {
    const [near, far] = distancesFrom(center, area, aspect);
    if (near >= radius) return area;
    const inside = [factorAt(near), factorAt(Math.min(far, radius))];
    return scaledAbout(center, area, far < radius ? inside : [...inside, 1]);
  };
}
