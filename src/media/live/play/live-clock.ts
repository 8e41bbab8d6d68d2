import type { Track } from '../packets.js';
import { RecentMax } from './recent.js';

/** In seconds: how long the quickest packet is remembered. */
const MEMORY = 2;
/** Sound that comes later than this after its picture is not waited for. */
const MAX_SOUND_LAG = 2;
/** The clock is left alone within this much of where it should be, so that sound plays on with no joint. */
const SLACK = 0.03;

/** How far a track's time runs ahead of real time. */
class Edge {
  readonly lead = new RecentMax();
  readonly bundle = new RecentMax();
  notedAt = -Infinity;

  /** As far as the track has certainly come, if its packets are no slower than the quickest. */
  get value(): number {
    return this.lead.value - this.bundleSeconds;
  }

  get bundleSeconds(): number {
    return Math.max(0, this.bundle.value);
  }

  get memory(): number {
    return MEMORY + 2 * this.bundleSeconds;
  }
}

/**
 * Says which time of a live stream is due. The packet that came quickest of late shows where the sender is, and the
 * clock runs `latency` behind that. A late packet does not move it, so after a stall there is nothing to make up.
 */
export class LiveClock {
  /** In seconds. */
  latency = 0;
  /** How long before it is heard that sound must have come. Unset while nobody is listening. */
  soundNotice?: number;
  private readonly edges: Record<Track, Edge> = { picture: new Edge(), sound: new Edge() };
  private offset = -Infinity;

  /** How many seconds of pictures come at once. */
  get bundleSeconds(): number {
    return this.edges.picture.bundleSeconds;
  }

  notePacket(track: Track, time: number, now: number): void {
    const edge = this.edges[track];
    edge.lead.note(time - now, now, edge.memory);
    edge.notedAt = now;
  }

  noteBundle(track: Track, seconds: number, now: number): void {
    const edge = this.edges[track];
    edge.bundle.note(Math.min(seconds, 60), now, edge.memory);
  }

  /** `-Infinity` before the first picture. */
  positionAt(now: number): number {
    const { picture, sound } = this.edges;
    const { latency, soundNotice } = this;
    // Where pictures come in bundles, those take the place of all but a little of the latency.
    const byPicture = picture.lead.value - Math.max(latency, picture.bundleSeconds + Math.min(latency, 0.3));
    const bySound = sound.value - Math.max(soundNotice ?? 0, Math.min(latency, 0.3));
    const waits =
      soundNotice !== undefined &&
      picture.notedAt - sound.notedAt < sound.memory &&
      bySound > byPicture - MAX_SOUND_LAG;
    const wanted = waits ? Math.min(byPicture, bySound) : byPicture;
    if (!(Math.abs(wanted - this.offset) <= Math.min(SLACK, (picture.lead.value - wanted) / 4)))
      this.offset = wanted;
    return now + this.offset;
  }
}
