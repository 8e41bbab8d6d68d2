import type { Size } from '../base/geometry.js';
import { table, type ReadOptions } from '../core/index.js';

const PER_ROW = 256;

/** The most entries that a curve may have. */
export const MAX_CURVE_ENTRIES = PER_ROW ** 2;

/** A curve for each of red, green and blue, as evenly spaced entries with straight lines between them. */
export class Curves {
  /** Four numbers to an entry, of which three are used. */
  readonly texels: Float32Array;
  private readonly size: Size;

  constructor(readonly entries: number) {
    this.size = [PER_ROW, Math.ceil(entries / PER_ROW)];
    this.texels = new Float32Array(4 * PER_ROW * this.size[1]);
  }

  set(entry: number, color: readonly number[]): void {
    this.texels.set(color, 4 * entry);
  }

  /** The input that `THROUGH_CURVES` calls `curves`. Set no entry after this. */
  get input(): ReadOptions {
    return { image: table(this.texels, this.size), reach: Infinity, sampling: { filter: 'nearest' } };
  }
}

const entryOf = (channel: string, entry: string): string =>
  `curves(vec2(fract((${entry}.${channel} + 0.5) / ${PER_ROW}.0), (floor(${entry}.${channel} / ${PER_ROW}.0) + 0.5) / curvesSize.y)).${channel}`;
const entriesOf = (entry: string): string =>
  `vec3(${[...'rgb'].map((channel) => entryOf(channel, entry)).join(', ')})`;

/** GLSL that sends `vec3 color`, from 0 to 1, through the input `curves`. The uniform `lastEntry` is one less than their entries. */
export const THROUGH_CURVES = `vec3 along = clamp(color, 0.0, 1.0) * lastEntry;
  vec3 below = min(floor(along), lastEntry - 1.0), above = below + 1.0;
  color = mix(${entriesOf('below')}, ${entriesOf('above')}, along - below);`;
