import { FramepipeError } from '../../base/errors.js';
import * as nal from './nal-units.js';
import { readPictureSet, readSequenceSet, type PictureSet, type SequenceSet } from './parameter-sets.js';
import { readSliceHeader, type SliceHeader } from './slice-header.js';

/** The most that a container can hold. Real ones have about a hundred, and 96 of them may be kept. */
const MAX_SET_BYTES = 2 ** 16;

/** A picture that has all that it needs to be decoded. */
export interface CodedPicture {
  /** In Annex B form, with any parameter sets that the decoder lacks. WebCodecs wants them all in a key picture. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly sequence: SequenceSet;
  readonly isKey: boolean;
  /** Its picture order count: its place in presentation order. */
  readonly order: number;
  /** Whether it is a key picture at which the count of pictures does not go back to 0. */
  readonly isOpenKey: boolean;
  /** Whether it can be shown as soon as it is decoded. */
  readonly isDue: boolean;
  /** Whether a decoder must start afresh with it. */
  readonly restarts: boolean;
  /** Whether no other picture depends on it. */
  readonly isDisposable: boolean;
  /** What it uses that the WASM decoder cannot be trusted with. */
  readonly hazard?: string;
}

export function refusal(name: string, hazard: string): FramepipeError {
  return new FramepipeError(
    'UNSUPPORTED',
    `${name} is H.265 with ${hazard}, which neither this browser nor the WASM decoder shows rightly. Encode it without, or as H.264.`,
  );
}

/**
 * Follows a stream's headers, so that a decoder is given no picture that it would show wrongly: decoders make
 * something up when a picture that they should predict from never came.
 */
export class Inspector {
  private readonly sequences = new Map<number, SequenceSet>();
  private readonly pictures = new Map<number, PictureSet>();
  /** The newest of each parameter set, and whether the decoder has had it. */
  private readonly units = new Map<number, { unit: Uint8Array; sent: boolean }>();
  /** The pictures that the decoder holds, by their place in the order of showing. Unset until a key picture. */
  private held?: Set<number>;
  /** The place from which the next picture's is counted. */
  private anchor = 0;
  /** Whether decoding began at the last key picture, so that what it leads with cannot be decoded. */
  private joined = false;
  private sequence?: SequenceSet;

  /** Makes it wait for a key picture. */
  reset(): void {
    this.held = undefined;
  }

  /** Notes the parameter sets among `units`. */
  remember(units: readonly Uint8Array[]): void {
    for (const unit of units.filter(nal.isBaseLayer)) {
      const type = nal.typeOf(unit);
      if (type < nal.VPS || type > nal.PPS) continue;
      if (unit.length > MAX_SET_BYTES) throw new RangeError('A parameter set is too long.');
      let id = unit[2]! >> 4;
      if (type === nal.SPS) id = this.rememberSequence(unit);
      else if (type === nal.PPS) {
        const picture = readPictureSet(unit);
        this.pictures.set((id = picture.id), picture);
      }
      this.units.set(type * 64 + id, { unit, sent: false });
    }
  }

  /** Takes one picture's units. It gives nothing for a picture to skip, and throws for a damaged one. */
  inspect(units: readonly Uint8Array[]): CodedPicture | undefined {
    try {
      this.remember(units);
      const slices = units.filter((unit) => nal.isBaseLayer(unit) && nal.isSlice(unit));
      const picture = slices.length ? this.follow(slices) : undefined;
      if (units.some((unit) => [nal.END_OF_SEQUENCE, nal.END_OF_STREAM].includes(nal.typeOf(unit))))
        this.reset();
      return picture;
    } catch (error) {
      this.reset();
      throw error;
    }
  }

  private rememberSequence(unit: Uint8Array): number {
    const sequence = readSequenceSet(unit);
    // Streams repeat it before each key picture, which must not look like a change.
    const isRepeat = this.units.get(nal.SPS * 64 + sequence.id)?.unit.join() === unit.join();
    if (!isRepeat) this.sequences.set(sequence.id, sequence);
    return sequence.id;
  }

  private follow(slices: Uint8Array[]): CodedPicture | undefined {
    const type = nal.typeOf(slices[0]!);
    const isKey = nal.isKeySlice(slices[0]!);
    if (!isKey && (!this.held || (this.joined && type >= nal.RASL_N))) return;
    if (!this.held && !this.sequences.size) return;

    const headers = slices.map((slice) => readSliceHeader(slice, (id) => this.setsOf(id)));
    const first = headers[0]!;
    const { sequence } = first;
    if (
      headers.some(({ isFirst, order = first.order }, index) => isFirst !== !index || order !== first.order)
    )
      throw new RangeError('A picture lacks its first slice.');
    const restarts = isKey && (!this.held || sequence !== this.sequence || type < nal.IDR_W_RADL);
    if (isKey) this.joined = restarts;
    this.sequence = sequence;

    const subLayer = (slices[0]![1]! & 7) - 1;
    const isReference = isKey || type % 2 === 1;
    const place = this.track(first, restarts || (isKey && type !== nal.CRA), isKey);
    if (!subLayer && isReference && (isKey || type < nal.RADL_N)) this.anchor = place;

    const mixed = headers.some(({ prediction = first.prediction }) => prediction !== first.prediction);
    return {
      bytes: nal.toAnnexB([...this.takeSets(isKey), ...slices.map(withoutBrokenLink)]),
      order: place,
      isDue: !sequence.reorders,
      isOpenKey: isKey && !!first.order,
      ...{ sequence, isKey, restarts },
      isDisposable: !isReference && subLayer === sequence.highestSubLayer,
      hazard:
        headers.find(({ hazard }) => hazard)?.hazard ??
        (mixed ? 'slices that predict from different pictures' : undefined),
    };
  }

  /** Gives the picture's place in the order of showing, and checks that what it predicts from is held. */
  private track({ sequence, order = 0, references }: SliceHeader, isFresh: boolean, isKey: boolean): number {
    const cycle = 2 ** sequence.orderBits;
    const place = isFresh ? order : order + cycle * Math.floor((this.anchor - order) / cycle + 0.5);
    const before = isFresh ? new Set() : this.held!;
    if (!isKey && references.some(({ delta, used }) => used && !before.has(place + delta)))
      throw new RangeError('A picture that this one predicts from is missing.');
    this.held = new Set([
      place,
      ...references.map(({ delta }) => place + delta).filter((kept) => before.has(kept)),
    ]);
    return place;
  }

  private setsOf(id: number): [PictureSet, SequenceSet] {
    const picture = this.pictures.get(id);
    const sequence = picture && this.sequences.get(picture.sequenceId);
    if (!sequence) throw new RangeError('A parameter set is missing.');
    return [picture, sequence];
  }

  private takeSets(all: boolean): Uint8Array[] {
    const due = [...this.units].filter(([, { sent }]) => all || !sent).sort(([a], [b]) => a - b);
    for (const [, entry] of due) entry.sent = true;
    return due.map(([, { unit }]) => unit);
  }
}

/** A broken-link picture is an open key picture that restarts the decoder, which `restarts` sees to. */
function withoutBrokenLink(slice: Uint8Array): Uint8Array {
  const type = nal.typeOf(slice);
  return type >= nal.BLA_W_LP && type < nal.IDR_W_RADL
    ? new Uint8Array(slice).fill(nal.CRA << 1, 0, 1)
    : slice;
}
