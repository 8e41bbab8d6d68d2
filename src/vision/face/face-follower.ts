import type { Point } from '../../base/geometry.js';
import type { Face } from './faces-image.js';
import { SteadyFace } from './steady-face.js';

/** Seconds from no effect to the whole, and back. */
const FADE = 0.25;
/** With no answer for this many seconds, faces are lost. Answers that lie further apart have nothing in common. */
const MAX_SILENCE = 1;
/** In face sizes. One that has jumped further is another face. */
const MAX_JUMP = 1;

/** Turns a model's answers into faces that keep their identity, and fade in and out. All times are those of frames. */
export class FaceFollower {
  private faces: SteadyFace[] = [];
  /** Those that the last answer had. */
  private inView = new Set<SteadyFace>();
  private seenAt = NaN;
  private answeredAt = 0;
  private now = 0;
  private nextId = 0;

  /** Takes the faces of the frame at `time`. */
  see(found: readonly (readonly Point[])[], time: number): void {
    // A photo, or a movie that was paused and moved, has no more frames to fade over.
    const isCut = !(time > this.seenAt && time - this.seenAt < MAX_SILENCE);
    const pairs = this.pair(found);
    if (isCut) this.faces = [];
    this.inView = new Set(
      found.map((landmarks) => {
        const known = pairs.get(landmarks);
        if (known && !isCut) return (known.see(landmarks, time), known);
        const face = new SteadyFace(known?.id ?? this.nextId++, landmarks, time, isCut ? 1 : 0);
        this.faces.push(face);
        return face;
      }),
    );
    this.seenAt = time;
    this.answeredAt = this.now = Math.max(this.now, time);
  }

  forget(): void {
    this.faces = [];
    this.seenAt = NaN;
  }

  /** Moves on to the frame at `time`, and gives its faces. */
  advanceTo(time: number): Face[] {
    if (time < this.now) this.forget();
    if (time - this.answeredAt > MAX_SILENCE) this.inView.clear();
    const step = (time - this.now) / FADE;
    this.now = time;
    for (const face of this.faces)
      face.presence = Math.min(face.presence + (this.inView.has(face) ? step : -step), 1);
    this.faces = this.faces.filter((face) => face.presence > 0 || this.inView.has(face));
    return this.faces.filter(({ presence }) => presence > 0).map((face) => face.at(time));
  }

  /** Gives each known face to what was found nearest it, the closest pairs first. */
  private pair(found: readonly (readonly Point[])[]): Map<readonly Point[], SteadyFace> {
    const candidates = this.faces
      .flatMap((face) =>
        found.map((landmarks) => ({ face, landmarks, distance: face.distanceTo(landmarks) })),
      )
      .filter(({ distance }) => distance < MAX_JUMP)
      .sort((a, b) => a.distance - b.distance);
    const pairs = new Map<readonly Point[], SteadyFace>();
    for (const { face, landmarks } of candidates)
      if (!pairs.has(landmarks) && ![...pairs.values()].includes(face)) pairs.set(landmarks, face);
    return pairs;
  }
}
