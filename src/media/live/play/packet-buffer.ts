import { costOf, type PicturePacket, type SoundPacket } from '../packets.js';

/** Past this the oldest packets go, even those that have not been played. */
const MAX_BYTES = 2 ** 27;

/** A stream's packets, from a key picture in the recent past to the newest. */
export class PacketBuffer {
  readonly pictures: PicturePacket[] = [];
  readonly sounds: SoundPacket[] = [];
  /** How many pictures have been let go of. Pictures are numbered from the stream's first. */
  private gone = 0;
  /** The numbers of the key pictures. */
  private readonly keys: number[] = [];
  private bytes = 0;

  /** The number that the next picture will have. */
  get end(): number {
    return this.gone + this.pictures.length;
  }

  at(number: number): PicturePacket | undefined {
    return this.pictures[number - this.gone];
  }

  addPicture(packet: PicturePacket): void {
    if (packet.type === 'key') this.keys.push(this.end);
    this.pictures.push(packet);
    this.grow(packet);
  }

  addSound(packet: SoundPacket): void {
    this.sounds.push(packet);
    this.grow(packet);
  }

  /** The number of the last key picture at or before a time, or else of the first. */
  keyFor(time: number): number | undefined {
    const { keys } = this;
    let index = keys.length - 1;
    while (index > 0 && this.at(keys[index]!)!.time > time) index--;
    return keys[index];
  }

  /** The time of the picture that is on show at `time`. */
  dueAt(time: number): number {
    let due = -Infinity;
    for (let number = this.keyFor(time) ?? this.gone, packet; (packet = this.at(number)); number++)
      if (packet.time <= time) due = Math.max(due, packet.time);
    return due;
  }

  /** All that it takes to play from a time. */
  since(time: number): { pictures: PicturePacket[]; sounds: SoundPacket[] } {
    const pictures = this.pictures.slice((this.keyFor(time) ?? this.end) - this.gone);
    return { pictures, sounds: this.sounds.filter((packet) => packet.time >= (pictures[0]?.time ?? time)) };
  }

  /** Lets go of what is not needed to play from a time. */
  trim(time: number): void {
    const key = this.keyFor(time);
    const isNeeded = key !== undefined && this.at(key)!.time <= time;
    // With no key picture before it, a decoder may still be following those that came after one.
    const first = isNeeded ? key - this.gone : this.pictures.findIndex((packet) => packet.time >= time - 1);
    this.drop(Math.max(0, first), Math.min(time, key === undefined ? time : this.at(key)!.time));
  }

  clear(): void {
    this.drop(this.pictures.length, Infinity);
  }

  private grow(packet: PicturePacket | SoundPacket): void {
    if ((this.bytes += costOf(packet)) <= MAX_BYTES) return;
    const half = (list: unknown[]): number => list.length >> 1;
    this.drop(half(this.pictures), this.sounds[half(this.sounds)]?.time ?? Infinity);
  }

  private drop(pictureCount: number, soundsBefore: number): void {
    const { pictures, sounds, keys } = this;
    const kept = sounds.findIndex(({ time }) => time >= soundsBefore);
    const dropped = [
      ...pictures.splice(0, pictureCount),
      ...sounds.splice(0, kept < 0 ? sounds.length : kept),
    ];
    for (const packet of dropped) this.bytes -= costOf(packet);
    this.gone += pictureCount;
    while (keys[0]! < this.gone) keys.shift();
  }
}
