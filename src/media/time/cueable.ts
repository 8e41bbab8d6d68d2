/**
 * What a timeline drives. Going to a frame has two steps, so that several sources change together and no picture
 * mixes new frames with old ones.
 */
export interface Cueable {
  readonly duration: number;
  /** Pauses, and gets the frame at `time` ready. The graph keeps the one that it has. */
  cue(time: number): Promise<void>;
  /** Puts the cued frame in the graph. */
  present(): void;
  /** Gives back its decoder and textures. It has no picture until it is sent to a time again. */
  suspend(): void;
}

export function isCueable(value: object): value is Cueable {
  return !!(value as Partial<Cueable>).suspend;
}
