import { isReclaimed, Refusal } from '../decode/decoder-errors.js';
import { DecoderDriver, type Decoding } from '../decode/driver.js';
import { MAX_REORDER } from '../decode/frame-sorter.js';
import { DecodeRun } from './decode-run.js';
import type { MovieFile } from './movie-file.js';
import type { MovieFrame } from './movie-frame.js';
import type { TrackPacket } from './picture-track.js';
import { isDisposable, isOpenKey } from './random-access.js';
import type { PictureEdit } from './scan.js';

/** One call of `frames`. */
interface Cursor {
  /** Of two that want the decoder, the older goes first. */
  readonly serial: number;
  readonly signal: AbortSignal;
  /** When the next frame is due. */
  next: number;
}

/** A run's place in the queue for the decoder. */
interface Turn {
  readonly run: DecodeRun;
  readonly cursor: Cursor;
  /** Resolves when it has no more packets for the decoder. */
  fed?: Promise<void>;
  hasBegun?: boolean;
  /** An older cursor took the decoder from it. */
  isDisplaced?: boolean;
}

/** Decodes a movie's picture with one decoder, at which a loop's laps take turns. */
export class FrameReader {
  private readonly driver: DecoderDriver<TrackPacket & { turn: Turn }>;
  private turns: Turn[] = [];
  private cursors = 0;

  constructor(
    private readonly file: MovieFile,
    decoding: Decoding,
  ) {
    this.driver = new DecoderDriver(decoding, {
      frame: (frame, packet) => {
        for (const { run } of this.before(packet.turn)) run.end();
        packet.turn.run.receive(frame, packet);
      },
      failed: (cause) => {
        for (const { run, hasBegun } of this.turns) if (hasBegun) run.end({ cause, isInDecoder: true });
      },
    });
  }

  /**
   * In order, from the frame on show at `from`, until `signal` aborts. The caller closes each. They come once
   * every earlier call has been aborted, or has had nearly all of its own.
   */
  async *frames(from: number, signal: AbortSignal): AsyncGenerator<MovieFrame, void> {
    const { edits, frameIndex } = this.file;
    const cursor = { serial: this.cursors++, signal, next: from };
    for (const [index, edit] of edits.entries())
      yield* this.framesOf(edit, edits[index + 1]?.at ?? frameIndex.duration, cursor);
  }

  /** Gives the decoder back, until it is needed again. */
  release(): void {
    this.driver.close();
  }

  private async *framesOf(edit: PictureEdit, end: number, cursor: Cursor): AsyncGenerator<MovieFrame, void> {
    while (cursor.next < end && !cursor.signal.aborted) {
      const { run, isDisplaced } = yield* this.takeTurn(edit, cursor);
      const { failure } = run;
      if (isDisplaced || (isReclaimed(failure?.cause) && cursor.next > run.from)) continue;
      if (!failure || cursor.next >= end) return;
      // A decoder that fails discards the good frames that it was holding. This fetches those one by one.
      let tries = failure.isInDecoder && !(failure.cause instanceof Refusal) ? MAX_REORDER : 0;
      for (let before = -1; tries-- && cursor.next > before && cursor.next < end && !cursor.signal.aborted;) {
        before = cursor.next;
        yield* this.takeTurn(edit, cursor, true);
      }
      throw failure.cause;
    }
  }

  private async *takeTurn(
    edit: PictureEdit,
    cursor: Cursor,
    isOneFrame = false,
  ): AsyncGenerator<MovieFrame, Turn> {
    const run = new DecodeRun(this.file.frameIndex, edit, cursor.next);
    const turn: Turn = { run, cursor };
    for (const other of this.turns.filter(
      (other) => other.cursor.serial > cursor.serial && !other.run.isOver,
    )) {
      other.isDisplaced = true;
      other.run.close();
    }
    this.turns = [...this.turns.filter(({ run }) => !run.isOver), turn];
    turn.fed = this.feed(turn, isOneFrame);
    const close = (): void => run.close();
    cursor.signal.addEventListener('abort', close);
    try {
      for (let placed; (placed = await run.next());) {
        const frame = { ...placed.span, ...(await placed.frame.take()) };
        cursor.next = frame.end;
        yield frame;
      }
      return turn;
    } finally {
      cursor.signal.removeEventListener('abort', close);
      close();
    }
  }

  private async feed(turn: Turn, isOneFrame: boolean): Promise<void> {
    const { driver } = this;
    const { run } = turn;
    let failure: DecodeRun['failure'];
    // One that is closed may still be waiting for the network.
    for (const earlier of this.before(turn)) await Promise.race([earlier.fed, earlier.run.until()]);
    try {
      for await (const packet of run.isOver ? [] : this.file.picture.packetsFrom(run.trackTime)) {
        const isFirst = !turn.hasBegun;
        if (isFirst && !run.isOver) await this.begin(turn, packet);
        await run.untilHungry();
        if (run.isOver) break;
        const isHidden = run.isBefore(packet.time);
        if (isHidden && isDisposable(packet.data, packet.format.config)) continue;
        run.stopsShort = isOneFrame;
        await driver.decode({ ...packet, turn, isDiscontinuous: isFirst });
        if (isOneFrame && !isHidden && packet.time <= run.trackTime + 1e-6) break;
      }
    } catch (cause) {
      failure = { cause };
      run.stopsShort = true;
    }
    const isOpen = ({ run }: Turn): boolean => !run.isOver;
    const isFollowed = !run.stopsShort && this.turns.slice(this.turns.indexOf(turn) + 1).some(isOpen);
    if (isFollowed || ![turn, ...this.before(turn)].some(isOpen)) return;
    await this.flushBefore(turn, !!failure);
    run.end(failure);
  }

  /** A lap follows the last with no flush if it can, since on Android that spoils the frames that are not drawn yet. */
  private async begin(turn: Turn, key: TrackPacket): Promise<void> {
    const followsOn = this.before(turn).some(({ run }) => !run.isOver);
    if (!followsOn || isOpenKey(key.data, key.format.config)) await this.flushBefore(turn, true);
    turn.hasBegun = true;
  }

  private async flushBefore(turn: Turn, isAbandoned: boolean): Promise<void> {
    const earlier = this.before(turn);
    await this.driver.flush(isAbandoned);
    for (const { run } of earlier) run.end();
  }

  private before(turn: Turn): Turn[] {
    return this.turns.slice(0, Math.max(0, this.turns.indexOf(turn)));
  }
}
