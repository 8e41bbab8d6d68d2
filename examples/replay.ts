import type { BorrowedFramebuffer, Target, TargetFrame } from 'framepipe';

/** Keeps the last second of whatever is piped into it, on the GPU. */
export class Replay implements Target {
  readonly frames: { framebuffer: BorrowedFramebuffer; time: number }[] = [];

  receive({ framebuffer, time }: TargetFrame): void {
    this.frames.push({ framebuffer: framebuffer.retain(), time });
    while (this.frames[0]!.time < time - 1)
      this.frames.shift()!.framebuffer.release();
  }
}
