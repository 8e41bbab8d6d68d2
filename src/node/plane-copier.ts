// Each look at an FFmpeg frame's `data` counts as new memory to V8, which at 1080p would collect all its garbage
// every few frames. So the copies here are made by FFmpeg.
import type * as Av from 'node-av';
import { FramepipeError } from '../base/errors.js';
import type { FrameInit } from '../media/frames/frame-init.js';
import { PIXEL_FORMATS, type PixelFormat } from '../media/frames/pixel-formats.js';

/** Copies FFmpeg's decoded frames into our bytes. */
export class PlaneCopier {
  /** The one frame whose `data` is looked at. */
  private relay?: { key: string; frame: Av.Frame; planes: Buffer[] };

  constructor(private readonly av: typeof Av) {}

  copy(
    decoded: Av.Frame,
    take: (length: number) => Uint8Array<ArrayBuffer>,
  ): FrameInit & { data: Uint8Array<ArrayBuffer> } {
    const { av } = this;
    const check = (code: number): void => av.FFmpegError.throwIfError(code);
    const { width, height } = decoded;
    const native = decoded.format as Av.AVPixelFormat;
    const name = av.avGetPixFmtName(native) ?? '';
    const format = formatNamed(name);
    const key = [width, height, native].join();
    if (this.relay?.key !== key) {
      const frame = new av.Frame();
      frame.alloc();
      check(Object.assign(frame, { width, height, format: native }).allocBuffer());
      this.relay?.frame.free();
      this.relay = { key, frame, planes: frame.data! };
    }
    const { frame, planes } = this.relay;
    const length = av.avImageGetBufferSize(native, width, height, 1);
    const isDeepGrey = name.startsWith('gray1');
    const data = take(isDeepGrey ? 3 * length : length);
    check(frame.copy(decoded));
    check(
      av.avImageCopyToBuffer(
        Buffer.from(data.buffer),
        length,
        planes,
        frame.linesize,
        native,
        width,
        height,
        1,
      ),
    );
    if (isDeepGrey) new Uint16Array(data.buffer, length).fill(2 ** (Number(name.slice(4, 6)) - 1));
    return { format, codedWidth: width, codedHeight: height, data };
  }
}

/** From FFmpeg's name. Green, blue and red planes are told from YUV by the stream's matrix. */
function formatNamed(name: string): PixelFormat {
  if (name === 'gray') return 'GREY';
  const plain = name.replace(/^gbr(a?)p|^gray/, (_, alpha = '') => `yuv${alpha}444p`);
  const [, alpha, sampling, depth] = /^yuv(?:j|(a))?(\d{3})p(?:(\d+)le)?$/.exec(plain) ?? [];
  const format = `I${sampling}${alpha ? 'A' : ''}${depth ? `P${depth}` : ''}`;
  if (PIXEL_FORMATS.has(format)) return format as PixelFormat;
  throw new FramepipeError(
    'UNSUPPORTED',
    `The video's pixels are ${name}, which cannot be shown. Convert it to yuv420p.`,
  );
}
