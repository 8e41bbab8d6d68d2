import { containerOf, formatOfUnit, type ForeignFormat } from './foreign-formats.js';
import * as nal from './nal-units.js';
import { findSei, RECOVERY_POINT } from './sei.js';

/** No picture is this large, so the rest of such a one is thrown away rather than kept. */
const MAX_PICTURE_BYTES = 2 ** 25;

const KEPT = [nal.VPS, nal.SPS, nal.PPS, nal.END_OF_SEQUENCE, nal.END_OF_STREAM];

/** The NAL units of one picture. */
export interface AccessUnit {
  readonly units: Uint8Array[];
  /** Of the bytes in which its first slice began. */
  timestamp: number;
}

/** Cuts an Annex B stream into pictures, wherever its packets happen to begin and end. */
export class AnnexBSplitter {
  /** Begins with the unit that is still arriving, once there has been a start code. */
  private buffer = new Uint8Array(2 ** 16);
  private length = 0;
  /** When the unit that is still arriving began. Unset before the first start code. */
  private unitTimestamp?: number;
  private picture: AccessUnit = { units: [], timestamp: 0 };
  private pictureBytes = 0;
  private hasSlice = false;
  private hasBegun = false;
  /** How many pictures, from the one that is arriving, have a container's headers mixed into them. */
  private tainted = 0;

  /** `refuse` is called at each sign that the bytes are in another format. */
  constructor(
    private readonly deliver: (picture: AccessUnit) => void,
    private readonly refuse: (format: ForeignFormat) => void = () => {},
  ) {}

  write(bytes: Uint8Array, timestamp: number): void {
    const container = this.hasBegun ? undefined : containerOf(bytes);
    if (container) this.refuse(container);
    this.hasBegun ||= bytes.length > 0;
    const from = Math.max(2, this.length);
    const buffer = this.append(bytes);
    let start = 0;
    for (let one = buffer.indexOf(1, from); one >= 0; one = buffer.indexOf(1, one + 1)) {
      if (one - 2 < start || buffer[one - 1] || buffer[one - 2]) continue;
      this.endUnit(buffer.subarray(start, one - 2));
      this.unitTimestamp = timestamp;
      start = one + 1;
    }
    if (this.pictureBytes + buffer.length - start > MAX_PICTURE_BYTES) {
      this.takePicture();
      this.unitTimestamp = undefined;
      start = buffer.length;
    }
    if (start) buffer.copyWithin(0, start);
    this.length -= start;
    // Three bytes of the next picture are enough to know that this one is whole.
    if (this.unitTimestamp !== undefined && this.length >= 3) this.endPictureBefore(buffer);
  }

  /** Says that the bytes so far end with a whole picture. */
  end(): void {
    this.endUnit(this.buffer.subarray(0, this.length));
    this.length = 0;
    this.unitTimestamp = undefined;
    this.endPicture();
  }

  private append(bytes: Uint8Array): Uint8Array {
    const length = this.length + bytes.length;
    if (length > this.buffer.length) {
      const larger = new Uint8Array(2 * length);
      larger.set(this.buffer.subarray(0, this.length));
      this.buffer = larger;
    }
    this.buffer.set(bytes, this.length);
    return this.buffer.subarray(0, (this.length = length));
  }

  private endUnit(padded: Uint8Array): void {
    let end = padded.length;
    while (end && !padded[end - 1]) end--;
    const unit = padded.slice(0, end);
    if (this.unitTimestamp === undefined) return;
    const format = formatOfUnit(unit);
    if (format) {
      this.tainted = this.hasSlice ? 2 : 1;
      return this.refuse(format);
    }
    if (!nal.isBaseLayer(unit)) return;
    const isRecoveryPoint = !!findSei([unit], RECOVERY_POINT);
    if (isRecoveryPoint) this.endPicture();
    else this.endPictureBefore(unit);
    const type = nal.typeOf(unit);
    if (nal.isSlice(unit) && !this.hasSlice) this.picture.timestamp = this.unitTimestamp;
    this.hasSlice ||= nal.isSlice(unit);
    if (nal.isSlice(unit) || isRecoveryPoint || KEPT.includes(type)) {
      this.picture.units.push(unit);
      this.pictureBytes += nal.costOf(unit);
      if (this.pictureBytes > MAX_PICTURE_BYTES) this.takePicture();
    }
  }

  private endPictureBefore(unit: Uint8Array): void {
    const type = nal.typeOf(unit);
    // Parameter sets and delimiters belong to the picture that follows them.
    const begins = nal.isSlice(unit) ? unit[2]! >= 0x80 : type >= nal.VPS && type <= nal.DELIMITER;
    if (begins && nal.isBaseLayer(unit)) this.endPicture();
  }

  private endPicture(): void {
    if (!this.hasSlice) return;
    const picture = this.takePicture();
    if (this.tainted) this.tainted--;
    else this.deliver(picture);
  }

  private takePicture(): AccessUnit {
    const { picture } = this;
    this.picture = { units: [], timestamp: 0 };
    this.pictureBytes = 0;
    this.hasSlice = false;
    return picture;
  }
}
