import { IDR_SLICE, PPS, SLICE, SPS, typeOf } from './nal-units.js';
import { readSequence, type Sequence } from './sequence-set.js';
import {
  isReference,
  readPictureSet,
  readSliceHeader,
  withHeader,
  type PictureSet,
  type SliceHeader,
} from './slice-header.js';

/** The memory management operations that drop one picture, and all of them. */
const [DROP, DROP_ALL] = [1, 5];

/**
 * Rewrites H.264 that starts at a recovery point, and not at an IDR picture, as if nothing had come before it.
 * Chromium fails on a slice that so much as drops a picture that it never had.
 */
export class RecoveryStart {
  /** The stream has started afresh, so it needs no more changes. */
  isOver = false;
  private sequence?: Sequence;
  private readonly sets = new Map<number, PictureSet>();
  /** The last slice's own frame number, and how far that has come since the start. */
  private last?: number;
  private distance = 0;
  private readonly firstPicture: { unit: Uint8Array; header: SliceHeader }[] = [];

  /** `isLeading` says that the picture is shown before the first. It throws for a stream that it cannot rewrite. */
  rewrite(units: readonly Uint8Array[], isLeading: boolean): Uint8Array[] {
    return units.flatMap((unit) => {
      const type = typeOf(unit);
      this.isOver ||= type === IDR_SLICE;
      if (this.isOver) return unit;
      if (type === SPS) this.sequence = readSequence(unit);
      const set = type === PPS && readPictureSet(unit);
      if (set) this.sets.set(set.id, set);
      if (type !== SLICE) return unit;
      return isLeading && !isReference(unit) ? [] : this.rewriteSlice(unit, isLeading);
    });
  }

  private rewriteSlice(unit: Uint8Array, isLeading: boolean): Uint8Array[] {
    const sequence = this.sequence!;
    const header = readSliceHeader(unit, sequence, this.sets);
    const cycle = 2 ** sequence.frameNumberBits;
    const step = (header.frameNumber - (this.last ?? header.frameNumber) + cycle) % cycle;
    this.distance += step;
    this.last = header.frameNumber;
    this.isOver = !!header.marking?.some(([code]) => code === DROP_ALL);
    if (!this.distance) this.firstPicture.push({ unit, header });
    const changes = {
      // Any other first number has FFmpeg make up the pictures before it.
      frameNumber: this.distance % cycle,
      order: header.order,
      marking: header.marking?.filter(([code, back]) => code !== DROP || back! < this.distance),
    };
    // A leading picture cannot be decoded. If it is a reference, a copy of the first keeps its place in the lists.
    const slices = isLeading ? (step ? this.firstPicture : []) : [{ unit, header }];
    return slices.map((slice) => withHeader(slice.unit, sequence, slice.header, changes));
  }
}
