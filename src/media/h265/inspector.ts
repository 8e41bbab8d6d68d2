import { obstaclesIn, type Obstacles } from './coding-tools.js';
import * as nal from './nal-units.js';
import { readPictureSet, readSequenceSet, type PictureSet, type SequenceSet } from './parameter-sets.js';
import { SliceCoverage } from './slice-coverage.js';
import { readSliceHeader, type SliceHeader } from './slice-header.js';

/** The most that a container can hold. Real ones have about a hundred, and 96 of them may be kept. */
const MAX_SET_BYTES = 2 ** 16;

/** A picture that has all that it needs to be decoded. */
export interface CodedPicture {
  /** In Annex B form, with any parameter sets that the decoder lacks. WebCodecs wants them all in a key picture. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly sequence: SequenceSet;
  readonly isKey: boolean;
  /** Its picture order count (POC): its place in presentation order. */
  readonly order: number;
  /** Whether `order` is counted afresh from it, so that all earlier pictures are shown first. */
  readonly startsSequence: boolean;
  /** Whether it is a key picture whose POC is not 0. */
  readonly isOpenKey: boolean;
  /** Whether a decoder must start afresh with it. */
  readonly restarts: boolean;
  /** Whether it could have lost a slice that its headers would not show. */
  readonly mayLackSlices: boolean;
  readonly obstacles: Obstacles;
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
  /** The POCs of the pictures in the decoded picture buffer. Unset until a key picture. */
  private held?: Set<number>;
  /** The POC that gives the next picture's its high bits. */
  private anchor = 0;
  /** Whether decoding began at the last key picture, so that its leading pictures cannot be decoded. */
  private joined = false;
  private sequence?: SequenceSet;
  private readonly coverage: SliceCoverage;

  /** `isLive` says that the stream comes over a link that can lose parts of it. */
  constructor(isLive = false) {
    this.coverage = new SliceCoverage(isLive);
  }

  get awaitsKey(): boolean {
    return !this.held;
  }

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

  /** Reads a slice's header by the parameter sets so far. */
  headerOf(slice: Uint8Array): SliceHeader {
    return readSliceHeader(slice, (id) => this.setsOf(id));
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

    const headers = slices.map((slice) => this.headerOf(slice));
    const first = headers[0]!;
    const { sequence } = first;
    const independent = headers.filter(({ isDependent }) => !isDependent);
    if (first.address || independent.some(({ orderLsb }) => orderLsb !== first.orderLsb))
      throw new RangeError('A picture lacks its first slice.');
    const isCovered = this.coverage.check(headers, isKey);
    const restarts = isKey && (!this.held || sequence !== this.sequence || type < nal.IDR_W_RADL);
    if (isKey) this.joined = restarts;
    this.sequence = sequence;

    const startsSequence = restarts || (isKey && type !== nal.CRA);
    const order = this.track(first, startsSequence, isKey);
    if (nal.isOrderAnchor(slices[0]!)) this.anchor = order;

    return {
      bytes: nal.toAnnexB([...this.takeSets(isKey), ...slices.map(withoutBrokenLink)]),
      ...{ sequence, isKey, restarts, order, startsSequence },
      isOpenKey: isKey && !!first.orderLsb,
      mayLackSlices: !isCovered,
      obstacles: obstaclesIn(headers),
    };
  }

  /** Gives the picture's POC, and checks that what it predicts from is held. */
  private track(header: SliceHeader, startsSequence: boolean, isKey: boolean): number {
    const { orderLsb, references, longTermReferences } = header;
    const cycle = 2 ** header.sequence.orderBits;
    const order = startsSequence
      ? orderLsb
      : orderLsb + cycle * Math.floor((this.anchor - orderLsb) / cycle + 0.5);
    const before = startsSequence ? [] : [...this.held!];
    const wanted = [
      ...references.map(({ delta, used }) => ({
        used,
        found: before.find((each) => each === order + delta),
      })),
      ...longTermReferences.map(({ orderLsb: lsb, cycles, used }) => ({
        used,
        found: before.find((each) =>
          cycles === undefined
            ? (each - lsb) % cycle === 0
            : each === order - orderLsb - cycles * cycle + lsb,
        ),
      })),
    ];
    if (!isKey && wanted.some(({ used, found }) => used && found === undefined))
      throw new RangeError('A picture that this one predicts from is missing.');
    this.held = new Set([order, ...wanted.flatMap(({ found }) => found ?? [])]);
    return order;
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
