/** How many times further into a stream each look is than the last. */
const SPACING = 8;

/**
 * Decides from a stream's own frames whether a quick way of uploading them is sound. A look costs a readback, and a
 * black or grey frame proves nothing, so it looks at frames 0, 8, 64 and so on, until one settles the matter.
 */
export class SpotCheck {
  private verdict?: boolean;
  private frames = 0;
  private due = 0;

  constructor(private readonly presumption: boolean) {}

  get passes(): boolean {
    return this.verdict ?? this.presumption;
  }

  /** Counts a frame, and says whether to look at it. */
  next(): boolean {
    if (this.verdict !== undefined || this.frames++ < this.due) return false;
    this.due = this.due * SPACING || SPACING;
    return true;
  }

  /** What a look showed, if anything. */
  record(isSound: boolean | undefined): void {
    this.verdict ??= isSound;
  }
}
