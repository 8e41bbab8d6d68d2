import { show } from '../core/errors.js';
import type { SourceOptions } from '../core/graph/source.js';
import { isPixels, type PixelsLike } from '../core/pictures.js';
import { isDrawable, isVideoFrame, type Drawable } from './frames/drawables.js';
import { FrameFeed } from './frames/frame-feed.js';
import type { Bytes, FrameInit, FrameOptions } from './frames/frame-init.js';
import { invalidFrame } from './frames/frame-shape.js';

/** For a {@link FrameSource}. */
export interface FrameSourceOptions extends SourceOptions {
  /**
   * How a YUV `VideoFrame` reaches the GPU. With `planes`, the default, its planes are copied out and
   * converted here, the same in every browser. With `whole` the browser converts it, in its own way,
   * which avoids a readback when the decoder is hardware.
   */
  videoFrames?: 'planes' | 'whole';
}

/** A source that the application pushes frames into. What is pushed may be reused or closed once `push` returns. */
export class FrameSource extends FrameFeed {
  private readonly wholeFrames: boolean;

  constructor(options: FrameSourceOptions = {}) {
    super('FrameSource', options);
    this.wholeFrames = options.videoFrames === 'whole';
  }

  /** Raw pixels: one buffer, or one for each plane. They land at once. */
  push(data: Bytes | readonly Bytes[], init: FrameInit): void;
  /** A `VideoFrame` may land a moment later, in order. `capture` waits for it. */
  push(image: VideoFrame | Drawable | PixelsLike, options?: FrameOptions): void;
  push(data: unknown, options: FrameOptions = {}): void {
    if (isVideoFrame(data)) return this.feedVideoFrame(data, options, this.wholeFrames);
    if (isDrawable(data)) return this.feedDrawable(data, options);
    if (isPixels(data)) {
      const colorSpace = {
        primaries: (data as ImageData).colorSpace === 'display-p3' ? 'smpte432' : undefined,
      };
      return this.push(data.data, {
        colorSpace,
        ...options,
        format: 'RGBA',
        codedWidth: data.width,
        codedHeight: data.height,
      });
    }
    const init = Object(options) as FrameInit;
    if (!('format' in init)) {
      throw invalidFrame(
        `push was given ${show(data)} and no format. Pass bytes with { format, codedWidth, codedHeight }, or a VideoFrame, canvas, ImageBitmap or ImageData.`,
      );
    }
    const shape = this.check(init);
    this.feed(shape, init.timestamp, this.texelsOf(shape, data as Bytes, init.layout));
  }
}
