import type { mat3 } from 'gl-matrix';
import { textAt, viewOf } from '../binary.js';
import { adaptation, D65, product } from './gamut.js';
import { profileOf, type ColorProfile, type ToneCurve } from './profile.js';

const TAG_TABLE = 128;
/** How many numbers each kind of parametric curve has. */
const PARAMETER_COUNTS = [1, 3, 4, 5, 7];

const fixedAt = (view: DataView, at: number): number => view.getInt32(at) / 65536;

/**
 * An ICC profile of the kind that cameras and editors embed: a matrix and curves, or a curve for grey. It gives
 * nothing for one that is made of lookup tables, and throws for one that is damaged.
 */
export function readIcc(bytes: Uint8Array): ColorProfile | undefined {
  if (textAt(bytes, 36, 4) !== 'acsp') throw new Error('It is no ICC profile.');
  const view = viewOf(bytes);
  const tags = new Map<string, Uint8Array>();
  for (let index = 0, at = TAG_TABLE + 4; index < view.getUint32(TAG_TABLE); index++, at += 12) {
    const [start, length] = [view.getUint32(at + 4), view.getUint32(at + 8)];
    if (start + length > bytes.length) throw new Error('It is cut short.');
    tags.set(textAt(bytes, at, 4), bytes.subarray(start, start + length));
  }
  const kind = textAt(bytes, 16, 8);
  if (kind === 'GRAYXYZ ' && tags.has('kTRC')) return profileOf(curveOf(tags.get('kTRC')!));
  const [colorants, curves] = ['XYZ', 'TRC'].map((name) =>
    [...'rgb'].flatMap((channel) => tags.get(channel + name) ?? []),
  );
  if (kind === 'RGB XYZ ' && colorants!.length === 3 && curves!.length === 3)
    return { curves: curves!.map(curveOf) as [ToneCurve, ToneCurve, ToneCurve], toXyz: matrixOf(colorants!) };
  if (!['A2B0', 'A2B1', 'kTRC'].some((name) => tags.has(name))) throw new Error('It describes no colours.');
}

/** The colorants are given under D50. Adapting from their own sum keeps white exactly white, despite their rounding. */
function matrixOf(colorants: Uint8Array[]): mat3 {
  const columns = colorants.map((tag) => [8, 12, 16].map((at) => fixedAt(viewOf(tag), at)));
  const [x, y, z] = [0, 1, 2].map((row) => columns.reduce((sum, column) => sum + column[row]!, 0)) as [
    number,
    number,
    number,
  ];
  const matrix = columns.flat().map((value) => value / y);
  return product(adaptation([x / (x + y + z), y / (x + y + z)], D65), matrix);
}

function curveOf(tag: Uint8Array): ToneCurve {
  const view = viewOf(tag);
  const type = textAt(tag, 0, 4);
  if (type === 'para') return parametricCurve(view);
  const count = view.getUint32(8);
  if (type !== 'curv' || 12 + 2 * count > tag.length) throw new Error('One of its curves is damaged.');
  if (count < 2) return (level) => level ** (count ? view.getUint16(12) / 256 : 1);
  return (level) => {
    const place = level * (count - 1);
    const entry = Math.min(Math.floor(place), count - 2);
    const [below, above] = [view.getUint16(12 + 2 * entry), view.getUint16(14 + 2 * entry)];
    return (below + (above - below) * (place - entry)) / 65535;
  };
}

function parametricCurve(view: DataView): ToneCurve {
  const kind = view.getUint16(8);
  const length = PARAMETER_COUNTS[kind];
  if (!length) throw new Error('One of its curves is of an unknown kind.');
  const [g = 1, a = 1, b = 0, c = 0, d = 0, e = 0, f = 0] = Array.from({ length }, (_, index) =>
    fixedAt(view, 12 + 4 * index),
  );
  const power = (level: number): number => Math.max(a * level + b, 0) ** g;
  return kind < 3 ? (level) => power(level) + c : (level) => (level >= d ? power(level) + e : c * level + f);
}
