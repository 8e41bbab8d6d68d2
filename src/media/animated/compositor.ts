import { confine, isEmpty, sameNumbers, wholeRect, type Rect } from '../../base/geometry.js';
import type { DecodeStill } from '../adapters.js';
import { joined } from '../binary.js';
import type { Animation, AnimationFrame } from './animation.js';

/** The most memory that checkpoints take. */
const CHECKPOINT_BYTES = 2 ** 25;
const MIN_CHECKPOINT_GAP = 8;

type Pixels = Uint8Array | Uint8ClampedArray;

/** Draws an animation's frames on each other, in straight alpha, as its format prescribes. */
export class Compositor {
  /** The canvas as some frames find it, so that going back does not mean starting again. */
  private readonly checkpoints = new Map<number, Uint8Array>();
  private readonly gap: number;
  private readonly whole: Rect;

  constructor(
    private readonly animation: Animation,
    private readonly decode: DecodeStill,
  ) {
    const { size, frames } = animation;
    this.whole = wholeRect(size);
    this.gap = Math.max(
      MIN_CHECKPOINT_GAP,
      Math.ceil((4 * size[0] * size[1] * frames.length) / CHECKPOINT_BYTES),
    );
  }

  /** The whole canvas at each frame from `first` on. */
  async *pictures(first: number, signal: AbortSignal): AsyncGenerator<Uint8Array, void> {
    const { size, frames } = this.animation;
    let index = first;
    while (index && !this.checkpoints.has(index) && !this.standsAlone(index)) index--;
    let canvas = this.checkpoints.get(index)?.slice() ?? new Uint8Array(4 * size[0] * size[1]);
    for (; index < frames.length && !signal.aborted; index++) {
      const frame = frames[index]!;
      if (index % this.gap === 0 && index && !this.checkpoints.has(index) && !this.standsAlone(index))
        this.checkpoints.set(index, canvas.slice());
      const before = frame.disposal === 'restore' ? canvas.slice() : canvas;
      if (!isEmpty(frame.area)) this.draw(canvas, frame, await this.decode(joined(frame.still())));
      if (index >= first && !signal.aborted) yield canvas.slice();
      if (frame.disposal === 'clear') this.eachRow(frame, (at, _, length) => canvas.fill(0, at, at + length));
      canvas = before;
    }
  }

  release(): void {
    this.checkpoints.clear();
  }

  /** Whether it and all that follow are the same if it is drawn on a clear canvas. */
  private standsAlone(index: number): boolean {
    const [before, frame] = this.animation.frames.slice(index - 1, index + 1) as [
      AnimationFrame,
      AnimationFrame,
    ];
    const covers = ({ area }: AnimationFrame): boolean => sameNumbers(area, this.whole);
    return (
      (covers(frame) && !frame.blends && frame.disposal !== 'restore') ||
      (covers(before) && before.disposal === 'clear')
    );
  }

  private draw(canvas: Uint8Array, frame: AnimationFrame, pixels: Pixels): void {
    if (pixels.length !== 4 * frame.area[2] * frame.area[3])
      throw new Error('A frame is not of the size that it says.');
    this.eachRow(frame, (at, from, length) =>
      frame.blends
        ? blend(canvas, at, pixels, from, length)
        : canvas.set(pixels.subarray(from, from + length), at),
    );
  }

  /** For the part of a frame that lies on the canvas: where each row is there and in the frame, and its bytes. */
  private eachRow({ area }: AnimationFrame, visit: (at: number, from: number, length: number) => void): void {
    const shown = confine(area, this.whole);
    if (isEmpty(shown)) return;
    const [x, y, width, height] = shown;
    for (let row = 0; row < height; row++)
      visit(4 * ((y + row) * this.whole[2] + x), 4 * row * area[2], 4 * width);
  }
}

function blend(canvas: Uint8Array, start: number, pixels: Pixels, first: number, length: number): void {
  for (let [at, from] = [start, first]; from < first + length; at += 4, from += 4) {
    const alpha = pixels[from + 3]!;
    if (!alpha) continue;
    const under = (canvas[at + 3]! * (255 - alpha)) / 255;
    for (let channel = 0; channel < 3; channel++) {
      const over = pixels[from + channel]!;
      canvas[at + channel] = under
        ? (over * alpha + canvas[at + channel]! * under) / (alpha + under) + 0.5
        : over;
    }
    canvas[at + 3] = alpha + under + 0.5;
  }
}
