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

  /** Whether the next frame is to be looked at. */
  get isDue(): boolean {
    return this.verdict === undefined && this.frames >= this.due;
  }

  /** Counts a frame. If it is due, `look` says what that one shows, if anything. */
  count(look?: () => boolean | undefined): void {
    if (look && this.isDue) {
      this.verdict = look();
      this.due = Math.max(1, this.frames) * SPACING;
    }
    this.frames++;
  }
}
