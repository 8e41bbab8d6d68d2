import { union, type Rect } from '../base/geometry.js';
import { versionOf, type Stored, type Version } from '../core/index.js';
import type { Region } from './region.js';

/** Older ones are merged. */
const MAX_MARKS = 32;

/** From one `changedAt` of a source to the next, its planes changed only in these pixels. */
interface Mark {
  readonly from: number;
  readonly to: number;
  readonly planes: readonly Rect[];
}

/** With no gap between them, oldest first. */
const marksOf = new WeakMap<Version, Mark[]>();

/** Says that the change which has just moved `version` on `from` was confined to a rect of each plane. */
export function markDirty(version: Version, from: number, planes: readonly Rect[]): void {
  const known = marksOf.get(version);
  const marks = known?.at(-1)!.to === from ? known : [];
  marks.push({ from, to: version.changedAt, planes });
  if (marks.length > MAX_MARKS) {
    const [first, second] = marks as [Mark, Mark];
    const both = first.planes.map((rect, plane) => union(rect, second.planes[plane]!));
    marks.splice(0, 2, { from: first.from, to: second.to, planes: both });
  }
  marksOf.set(version, marks);
}

/** Where an image has changed since a tick. Undefined unless marks account for every change. */
export function markedSince(image: Stored, since: number): Region | undefined {
  const version = versionOf(image);
  const marks = marksOf.get(version);
  if (marks?.at(-1)!.to !== version.changedAt || marks[0]!.from > since) return;
  return marks.filter(({ to }) => to > since).map(({ planes }) => planes[image.plane ?? 0]!);
}
