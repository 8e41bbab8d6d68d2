import { coded, type FramepipeError } from '../../../base/errors.js';
import { lazy } from '../../../base/lazy.js';
import { Refusal } from '../../decode/decoder-errors.js';
import type { StreamFormat } from '../../decode/stream.js';
import type { DecodingOptions } from '../../decoders.js';
import type { DecodedFrame } from '../../frames/decoded-frame.js';
import { DecoderPlayer } from './decoder-player.js';
import type { ElementPlayer } from './element-player.js';
import { realTime } from '../real-time.js';
import { elementPlays } from './media-source.js';
import type { PacketBuffer } from './packet-buffer.js';
import type { PictureHost, PicturePlayer } from './picture-player.js';

/** In seconds: how long decoding goes on once nothing is watching. */
const GRACE = 1;
/** In seconds: how long a capture waits for one more frame, which a decoder may be holding back. */
const PATIENCE = 2;

export interface PicturesOptions extends Omit<DecodingOptions, 'decoder'> {
  readonly decoder?: DecodingOptions['decoder'] | 'element';
}

interface PicturesHost extends Omit<PictureHost, 'refused'> {
  /** The stream cannot be shown as it is now. Each later key picture is still tried. */
  failed(error: FramepipeError): void;
}

/** Gives a stream the kind of player that suits it, for as long as it is watched. */
export class Pictures {
  player?: PicturePlayer;
  /** The time of the frame on show. */
  shown?: number;
  private watchedAt = -Infinity;
  /** The format that the decoders have refused, and that an element is to play. */
  private forElement?: StreamFormat;
  private Element?: typeof ElementPlayer;
  /** The number of the key picture at which a player last failed to start, or lost its way. */
  private failedKey?: number;
  private key?: number;
  private waking?: { readonly goal: number; readonly done: Promise<void>; finish(): void; since: number };

  constructor(
    private readonly buffer: PacketBuffer,
    private readonly host: PicturesHost,
    private readonly options: PicturesOptions,
  ) {}

  get isAsleep(): boolean {
    return realTime() - this.watchedAt > GRACE && !this.waking && this.shown !== undefined;
  }

  /** Says that something is watching. If it was asleep, the result resolves once the frame that is due is on show. */
  watch(position: number): Promise<void> | undefined {
    const goal = this.isAsleep && !this.player ? this.buffer.dueAt(position) : -Infinity;
    this.watchedAt = realTime();
    if (goal > (this.shown ?? Infinity) + 1e-6) {
      let finish!: () => void;
      const done = new Promise<void>((resolve) => (finish = resolve));
      this.waking = { goal, done, finish, since: realTime() };
      this.host.changed();
    }
    return this.waking?.done;
  }

  /** Returns the position at which it next has work to do. */
  advance(position: number, isComplete: boolean): number {
    const { buffer, waking } = this;
    if (waking && realTime() - waking.since > (this.player?.decoder ? 1 : 5) * PATIENCE) this.finishWaking();
    const key = (this.key = buffer.keyFor(position));
    const format = key === undefined ? undefined : buffer.at(key)!.format;
    if (this.isAsleep || (this.forElement && format && format !== this.forElement)) this.stop();
    if (!this.isAsleep && format && key !== this.failedKey) this.player ??= this.playerFor(format, key!);
    return this.player?.advance(position, isComplete) ?? Infinity;
  }

  /** Gives the decoder back. */
  stop(): void {
    this.player?.close();
    this.player = undefined;
  }

  close(): void {
    this.stop();
    this.finishWaking();
  }

  private playerFor(format: StreamFormat, key: number): PicturePlayer | undefined {
    const { buffer, options } = this;
    const { decoder } = options;
    const host: PictureHost = {
      ...this.host,
      show: (frame, time) => this.show(frame, time),
      refused: (cause, refused) => this.refused(cause, refused),
    };
    this.forElement = decoder === 'element' || format === this.forElement ? format : undefined;
    if (!this.forElement && decoder !== 'element')
      return new DecoderPlayer(buffer, host, { ...options, decoder });
    if (this.Element) return new this.Element(buffer, host, format, key, options.uploading.target);
    this.failedKey = key;
    if (!elementPlays(format)) return void this.refused(new Refusal(), format);
    lazy('Media Source', import('./element-player.js')).then(
      ({ ElementPlayer }) => {
        [this.Element, this.failedKey] = [ElementPlayer, undefined];
        this.host.changed();
      },
      (error: FramepipeError) => this.host.failed(error),
    );
  }

  private show(frame: DecodedFrame, time: number): void {
    const { waking, shown = -Infinity } = this;
    if (waking) waking.since = realTime();
    // On its way from the last key picture, a decoder passes frames that are older than the one on show.
    if (time < shown) return;
    if (this.shown === undefined) this.watchedAt = realTime();
    this.shown = time;
    this.host.show(frame, time);
    if (waking && time >= waking.goal - 1e-3) this.finishWaking();
  }

  private finishWaking(): void {
    if (this.waking) this.watchedAt = realTime();
    this.waking?.finish();
    this.waking = undefined;
  }

  private refused(cause: unknown, format: StreamFormat): void {
    this.stop();
    this.host.changed();
    const mayFallBack = cause instanceof Refusal && !this.options.decoder && !this.forElement;
    if (mayFallBack && elementPlays(format)) return void (this.forElement = format);
    this.failedKey = this.key;
    const codec = format.config.codec.startsWith('avc') ? 'H.264' : 'H.265';
    this.host.failed(
      cause instanceof Refusal
        ? cause.explain('The stream', codec)
        : coded(cause, 'DECODE_FAILED', 'The stream could not be decoded. Check its encoder.'),
    );
  }
}
