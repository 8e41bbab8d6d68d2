import type { AccessUnit } from './annex-b-splitter.js';
import { standInsFor } from './grey-pictures.js';
import type { Inspector } from './inspector.js';
import * as nal from './nal-units.js';
import { findSei, RECOVERY_POINT } from './sei.js';

/** Parameter sets that come more often than every so many pictures mark no period of refresh. */
const MIN_PERIOD = 4;
const MAX_HELD_BYTES = 2 ** 24;

export interface JoinedPicture extends AccessUnit {
  /** It is decoded, and not shown. */
  readonly isStandIn?: boolean;
}

/**
 * Finds where to start on a stream that has no key pictures, and renews itself with a sweep of intra blocks. A sweep
 * is marked by a recovery point, or only by parameter sets. Those may also have been put before an ordinary stream
 * that was joined late, so pictures are held until a second such mark or a key picture tells which it is.
 */
export class IntraRefresh {
  private held: AccessUnit[] = [];
  private heldBytes = 0;
  /** Pictures since the last parameter sets. */
  private sinceSets?: number;
  private hasPeriod = false;
  private keys = 0;

  constructor(private readonly inspector: Inspector) {}

  /** Whether a sweep begins with it. */
  startsAt({ units }: AccessUnit): boolean {
    return !!findSei(units, RECOVERY_POINT) || (this.hasPeriod && this.keys < 2 && hasSets(units));
  }

  /** Takes each picture in turn, and gives what to inspect and decode in its place. */
  admit(picture: AccessUnit): JoinedPicture[] {
    const { units } = picture;
    const isKey = units.some(nal.isKeySlice);
    const isMarked = hasSets(units);
    if (isKey) this.keys++;
    else if (isMarked && (this.sinceSets ?? 0) >= MIN_PERIOD) this.hasPeriod = true;
    this.sinceSets = isMarked ? 1 : this.sinceSets && this.sinceSets + 1;

    const waits = !isKey && this.inspector.awaitsKey;
    if (waits && this.startsAt(picture)) return this.join([...this.takeHeld(), picture]);
    if (!waits || isMarked || this.heldBytes > MAX_HELD_BYTES) this.takeHeld();
    if (waits && (isMarked || this.held.length)) {
      this.held.push(picture);
      this.heldBytes += nal.costOfAll(units);
    }
    return [picture];
  }

  /** Says that the next picture does not follow the last. With `isEnd`, it is of another stream. */
  reset(isEnd = false): void {
    this.takeHeld();
    if (isEnd) [this.sinceSets, this.hasPeriod, this.keys] = [undefined, false, 0];
  }

  private takeHeld(): AccessUnit[] {
    this.heldBytes = 0;
    return this.held.splice(0);
  }

  private join(pictures: AccessUnit[]): JoinedPicture[] {
    const { units, timestamp } = pictures[0]!;
    try {
      this.inspector.remember(units);
      const header = this.inspector.headerOf(units.find(nal.isSlice)!);
      const { sequence, references, longTermReferences } = header;
      const isPlain = sequence.chroma === '4:2:0' && !longTermReferences.length;
      if (isPlain && references.every(({ delta }) => delta < 0)) {
        // An intra picture that refers to nothing still needs a key picture before it.
        const needs = references.length ? header : { ...header, references: [{ delta: -1, used: false }] };
        return [...standInsFor(needs).map((units) => ({ units, timestamp, isStandIn: true })), ...pictures];
      }
    } catch {
      // Its parameter sets are missing or damaged. The next sweep may bring them.
    }
    return pictures.slice(-1);
  }
}

function hasSets(units: readonly Uint8Array[]): boolean {
  return units.some((unit) => nal.typeOf(unit) === nal.SPS);
}
