import { coded, FramepipeError } from '../../../base/errors.js';
import { isReclaimed, Refusal } from '../../decode/decoder-errors.js';
import { DecoderDriver } from '../../decode/driver.js';
import type { PendingFrame, StreamFormat } from '../../decode/stream.js';
import { decodingBy, type DecodingOptions } from '../../decoders.js';
import { realTime } from '../real-time.js';
import type { PacketBuffer } from './packet-buffer.js';
import type { LiveDecoderName, PictureHost, PicturePlayer } from './picture-player.js';

/** How many frames are decoded before they are due. A hardware decoder has few to lend. */
const FRAMES_AHEAD = 2;
/** In seconds: with the decoder this far behind, it skips to a key picture if one is due. */
const MAX_BEHIND = 0.5;
/** In seconds: how often a frame is shown while it is behind. */
const GLIMPSE = 0.25;

/** Decodes with the pipeline that movies use. */
export class DecoderPlayer implements PicturePlayer {
  readonly leastLatency = 0;
  decoder: LiveDecoderName | undefined;
  private readonly driver: DecoderDriver;
  private readonly frames: PendingFrame[] = [];
  /** The number of the next packet for the decoder, and the time of the key picture at which it joined. */
  private next?: number;
  private joinedAt = -Infinity;
  private format?: StreamFormat;
  private shownAt?: number;
  /** What is left out on the way from the first key picture to the present is not counted as dropped. */
  private hasCaughtUp = false;
  private isFeeding = false;
  private isShowing = false;
  private isFlushed = false;
  private isClosed = false;

  constructor(
    private readonly buffer: PacketBuffer,
    private readonly host: PictureHost,
    options: DecodingOptions,
  ) {
    const decoding = decodingBy(options);
    const asked = options.decoder;
    const names: LiveDecoderName[] = asked
      ? [typeof asked === 'string' ? asked : 'custom']
      : ['native', 'wasm'];
    let latest: LiveDecoderName | undefined;
    const decoders = decoding.decoders.map<(typeof decoding.decoders)[0]>((load, index) => (config) => {
      latest = names[index];
      return load(config);
    });
    this.driver = new DecoderDriver(
      { ...decoding, decoders },
      {
        frame: (frame) => {
          if (this.isClosed) return frame.close();
          this.decoder = latest;
          this.frames.push(frame);
          host.changed();
        },
        failed: (cause) => this.failed(cause),
      },
    );
  }

  get isDrained(): boolean {
    return this.isFlushed && !this.isFeeding && !this.isShowing && !this.frames.length;
  }

  advance(position: number, isComplete: boolean): number {
    this.present(position);
    if (!this.isFeeding && this.frames.length < FRAMES_AHEAD) this.feed(position, isComplete);
    return this.isShowing ? Infinity : (this.frames[0]?.timestamp ?? Infinity) / 1e6;
  }

  close(): void {
    this.isClosed = true;
    this.driver.close();
    for (const frame of this.frames.splice(0)) frame.close();
  }

  private present(position: number): void {
    const { frames, shownAt } = this;
    const isDue = (frame: PendingFrame | undefined): boolean =>
      !!frame && frame.timestamp <= position * 1e6 + 1;
    while (isDue(frames[1])) this.drop(frames.shift());
    // The first is better than no picture, however early or late it is.
    if (this.isShowing || !frames[0] || !(isDue(frames[0]) || shownAt === undefined)) return;
    const frame = frames.shift()!;
    const isBehind = (this.buffer.at(this.next!)?.time ?? Infinity) < position - GLIMPSE / 2;
    if (isBehind && realTime() - (shownAt ?? -Infinity) < GLIMPSE) return this.drop(frame);
    this.hasCaughtUp ||= !isBehind && shownAt !== undefined;
    this.shownAt = realTime();
    void this.show(frame);
  }

  private drop(frame: PendingFrame | undefined, count = 1): void {
    frame?.close();
    if (this.hasCaughtUp) this.host.dropped(count);
  }

  private async show(pending: PendingFrame): Promise<void> {
    this.isShowing = true;
    let frame;
    try {
      frame = await pending.take();
      if (!this.isClosed) this.host.show(frame, pending.timestamp / 1e6);
    } catch (cause) {
      this.failed(coded(cause, 'INVALID_FRAME', 'A decoded frame could not be shown. Check the stream.'));
    } finally {
      frame?.close();
      this.isShowing = false;
      this.host.changed();
    }
  }

  private feed(position: number, isComplete: boolean): void {
    const { buffer, driver } = this;
    const skips = this.skipIfBehind(position);
    let packet = buffer.at(this.next!);
    // Pictures that are shown before the key picture lean on some that the decoder never had.
    while (packet && packet.time < this.joinedAt) packet = buffer.at(++this.next!);
    if (!packet && (!isComplete || this.isFlushed)) return;
    this.isFeeding = true;
    this.isFlushed = !packet;
    if (packet) [this.next, this.format] = [this.next! + 1, packet.format];
    if (skips || packet?.isDiscontinuous) void driver.flush(true);
    void (packet ? driver.decode(packet) : driver.flush()).then(() => {
      this.isFeeding = false;
      this.host.changed();
    });
  }

  private skipIfBehind(position: number): boolean {
    const { buffer, next = -1 } = this;
    if (next >= buffer.end || (buffer.at(next)?.time ?? -Infinity) > position - MAX_BEHIND) return false;
    const key = buffer.keyFor(position);
    if (key === undefined || key <= next) return false;
    if (next >= 0) this.drop(undefined, key - next);
    [this.next, this.joinedAt] = [key, buffer.at(key)!.time];
    return true;
  }

  /** After damage the driver starts again by itself, at the next key picture. */
  private failed(cause: unknown): void {
    if (this.isClosed) return;
    if (cause instanceof Refusal || cause instanceof FramepipeError) this.host.refused(cause, this.format!);
    else if (isReclaimed(cause)) this.next = undefined;
  }
}
