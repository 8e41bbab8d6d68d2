import { frameLength, FrameSource, pixelFormats } from 'framepipe';
import type { RawLayout } from './sketch.js';

/** ffmpeg's names, as they turn up in those of files. */
const ALIASES: Readonly<Record<string, string>> = {
  YUV420P: 'I420',
  YUV422P: 'I422',
  YUV444P: 'I444',
  YUV420P10LE: 'I420P10',
  P010LE: 'P010',
  YUYV422: 'YUY2',
  UYVY422: 'UYVY',
  GRAY: 'GREY',
};

/** What a name such as `clip_352x288_nv12.yuv` says. The user confirms it, since the bytes cannot. */
export function layoutInName(name: string): Partial<RawLayout> {
  const words = name.toUpperCase().split(/[^A-Z\d]+/);
  const named = words.map((word) => ALIASES[word] ?? word);
  const format = pixelFormats().find((each) => named.includes(each));
  const size = /(\d+)[x×](\d+)/i.exec(name);
  return { format, ...(size && { codedWidth: Number(size[1]), codedHeight: Number(size[2]) }) };
}

/** Such a file has no rate of its own. */
export const RAW_FRAME_RATE = 25;

/** Plays a file of bare frames, reading one at a time. */
export class RawClip {
  readonly frameRate = RAW_FRAME_RATE;
  readonly source = new FrameSource();
  time = 0;
  private seeks = 0;
  private playing?: object;

  private constructor(
    private readonly file: File,
    private readonly layout: RawLayout,
    private readonly length: number,
  ) {}

  static async open(file: File, layout: RawLayout): Promise<RawClip> {
    const length = frameLength(layout);
    if (!file.size || file.size % length) {
      const { format, codedWidth, codedHeight } = layout;
      throw new Error(
        `Its ${file.size} bytes are not a whole number of ${codedWidth}×${codedHeight} ${format} frames, which have ${length} each. Check the size and the format.`,
      );
    }
    const clip = new RawClip(file, layout, length);
    await clip.seek(0).catch((error: unknown) => {
      clip.dispose();
      throw error;
    });
    return clip;
  }

  get duration(): number {
    return this.file.size / this.length / this.frameRate;
  }

  /** Of several seeks at once, the last wins. */
  async seek(time: number): Promise<void> {
    const index = Math.min(Math.floor(time * this.frameRate + 1e-6), this.file.size / this.length - 1);
    const turn = ++this.seeks;
    const bytes = await this.file.slice(index * this.length, (index + 1) * this.length).arrayBuffer();
    if (turn !== this.seeks || this.source.disposed) return;
    this.time = index / this.frameRate;
    this.source.push(bytes, { ...this.layout, timestamp: 1e6 * this.time });
  }

  /** Loops until paused, and rejects if the file can no longer be read. */
  async play(): Promise<void> {
    if (this.playing || this.file.size === this.length) return;
    const turn = (this.playing = {});
    const start = performance.now() / 1000 - this.time;
    while (this.playing === turn) {
      await this.seek((performance.now() / 1000 - start) % this.duration);
      await new Promise((resolve) => setTimeout(resolve, 1000 / this.frameRate));
    }
  }

  pause(): void {
    this.playing = undefined;
  }

  dispose(): void {
    this.pause();
    this.source.dispose();
  }
}
