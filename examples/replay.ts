import type { BorrowedFramebuffer, Target, TargetFrame } from 'framepipe';

/** Keeps the last 30 frames of whatever is piped into it, on the GPU. */
export class Replay implements Target {
  readonly frames: { framebuffer: BorrowedFramebuffer; time: number }[] = [];

  receive({ framebuffer, time }: TargetFrame): void {
    this.frames.push({ framebuffer: framebuffer.retain(), time });
    if (this.frames.length > 30) this.frames.shift()!.framebuffer.release();
  }
}
