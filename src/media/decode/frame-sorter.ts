import { closeOutput, type Output } from './alpha-stream.js';
import type { DecoderConfig } from './decoder.js';
import type { StreamPacket } from './stream.js';

/** The most frames that H.264 and H.265 may hold back. */
export const MAX_REORDER = 16;
/** In microseconds: what one step of `order` counts for, and the room that is left for a key frame's leading ones. */
const [ORDER_STEP, GAP] = [20_000, 10e6];

/** A packet that is in the decoder. */
interface Slot<Packet> {
  /** The timestamp that the decoder was given. */
  readonly stamp: number;
  readonly serial: number;
  readonly packet: Packet;
  frame?: Output;
}

/**
 * Puts a decoder's frames in presentation order, and gives each its time. Neither side can be trusted alone: Safari
 * sorts by the timestamps that it is given, older Safari does not sort at all, a stream's timestamps may be in
 * decode order, and a packet may give no frame.
 */
export class FrameSorter<Packet extends StreamPacket> {
  /** By `stamp`. */
  private readonly slots: Slot<Packet>[] = [];
  /** The packets that have an `order`, by time. Each frame takes the place of the first. */
  private readonly places: Packet[] = [];
  /** How many of those are from before time last started afresh. */
  private earlierPlaces = 0;
  private readonly mayReorder: boolean;
  private readonly isLive: boolean;
  /** Whether stamps have gone backwards, so that they must be in presentation order. */
  private isReordered = false;
  private offset?: number;
  private highest = -Infinity;
  /** The newest packet's stamp, and what that was made from. */
  private latest = -Infinity;
  private latestOwn = Infinity;
  private count = 0;

  constructor(
    config: DecoderConfig,
    private readonly emit: (frame: Output, packet: Packet) => void,
  ) {
    this.mayReorder = /^(avc|hev|hvc)/.test(config.codec);
    this.isLive = !!config.optimizeForLatency;
  }

  /** How many packets have not come out yet. */
  get length(): number {
    return this.slots.length;
  }

  /** Gives the timestamp for the decoder: unique, in presentation order, and not negative, which WebKitGTK garbles. */
  add(packet: Packet): number {
    const { slots } = this;
    const { order, timestamp } = packet;
    const own = order === undefined ? Math.round(timestamp) : order * ORDER_STEP;
    if (this.offset === undefined || packet.isDiscontinuous)
      this.offset = Math.max(0, (own < 0 ? Math.max(0, this.highest) : this.highest) + GAP - own);
    let stamp = Math.max(own + this.offset, own >= this.latestOwn ? this.latest + 1 : 0);
    this.latestOwn = own;
    while (slots.some((slot) => slot.stamp === stamp)) stamp++;
    if (stamp < this.highest) this.isReordered = true;
    this.highest = Math.max(this.highest, (this.latest = stamp));
    slots.push({ stamp, serial: this.count++, packet });
    slots.sort((a, b) => a.stamp - b.stamp);
    if (order !== undefined) this.addPlace(packet);
    this.release();
    return stamp;
  }

  receive(frame: Output): void {
    const { slots } = this;
    const own = slots.find((slot) => slot.stamp === frame.timestamp && !slot.frame);
    // Frames that have not come by now never will.
    const held = slots.filter((slot) => slot.frame).at(-1);
    const isLost = (slot: Slot<Packet>): boolean => {
      if (!this.mayReorder) return slot !== own;
      if (this.isReordered) return !!held && slot.stamp <= held.stamp && held.stamp < own!.stamp;
      return slot.serial < own!.serial - MAX_REORDER;
    };
    while (own && isLost(slots[0]!)) this.shift();
    const slot = (this.isReordered && own) || slots.find((slot) => !slot.frame);
    if (slot) slot.frame = frame;
    else closeOutput(frame);
    this.release();
  }

  /** Gives all that is held. Call it once the decoder has been flushed. */
  drain(): void {
    while (this.slots.length) this.shift();
    this.offset = undefined;
  }

  /** Gives the frames that are certainly due, and closes the rest. */
  end(): void {
    while (this.slots[0]?.frame) this.shift();
    for (const { frame } of this.slots.splice(0)) closeOutput(frame ?? {});
  }

  private addPlace(packet: Packet): void {
    const { places } = this;
    let at = places.length;
    if (packet.isDiscontinuous) this.earlierPlaces = at;
    while (at > this.earlierPlaces && places[at - 1]!.timestamp > packet.timestamp) at--;
    places.splice(at, 0, packet);
  }

  private release(): void {
    // An earlier frame may yet go in, until a later one has.
    const waits = this.mayReorder && (this.isReordered || !this.isLive);
    while (this.slots[0]?.frame && !(waits && this.latest <= this.slots[0].stamp)) this.shift();
  }

  private shift(): void {
    const { frame, packet } = this.slots.shift()!;
    const place = packet.order === undefined ? packet : this.places.shift()!;
    this.earlierPlaces = Math.max(0, this.earlierPlaces - 1);
    if (frame) this.emit(frame, place);
  }
}
