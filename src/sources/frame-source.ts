import { show } from '../base/errors.js';
import type { Rect } from '../base/geometry.js';
import type { SourceOptions } from '../core/index.js';
import { isPixels, type PixelsLike } from '../media/pictures.js';
import { checkOptions } from '../base/params.js';
import { drawableInit, isDrawable, isVideoFrame, type Drawable } from '../media/frames/drawables.js';
import { FrameImporter } from '../media/frames/frame-importer.js';
import { VIDEO_FRAMES, type VideoFrames } from '../media/frames/upload-target.js';
import { FrameFeed } from './frames/frame-feed.js';
import type { Bytes, FrameInit, FrameOptions } from '../media/frames/frame-init.js';
import { invalidFrame, type FrameShape } from '../media/frames/frame-shape.js';
import { quantised } from '../media/frames/planes.js';
import { enablePartialRedraw, markDirty } from '../redraw/index.js';
import { dirtyRectOf, uploadOver } from './frames/dirty-rect.js';
import { timeOf } from './frames/frame-holder.js';
import { copyFrame } from './frames/still-frame.js';
import type { TexelsOf } from './frames/textures.js';
import { uploadingTo } from './frames/upload-target.js';
import { SOURCE_OPTIONS } from './source-options.js';

/** For a {@link FrameSource}. */
export interface FrameSourceOptions extends SourceOptions {
  /** How a YUV `VideoFrame` reaches the GPU. Default `auto`. */
  videoFrames?: VideoFrames;
}

/** A frame that comes this long after the last may be a still, such as a privacy mask, which no other will replace. */
const STILL_MS = 1000;

interface Push {
  /** Where it differs from the push before. Unset unless that is on show. */
  dirty?: Rect;
  isShown?: boolean;
}

/** A source that the application pushes frames into. What is pushed may be reused or closed once `push` returns. */
export class FrameSource extends FrameFeed {
  private readonly importer: FrameImporter;
  private newest: Push = {};
  private pushedAt = -Infinity;
  /** The newest frame, if it is to come back after a lost context. Streams are spared the copy. */
  private still?: { readonly shape: FrameShape; readonly timestamp?: number; texels?: TexelsOf };

  constructor(options: FrameSourceOptions = {}) {
    const { context, videoFrames } = checkOptions(
      'FrameSource',
      { ...SOURCE_OPTIONS, ...VIDEO_FRAMES },
      options,
    );
    super('FrameSource', { context });
    this.importer = new FrameImporter(uploadingTo(this.context, videoFrames), 'pushed');
  }

  /** Raw pixels: one buffer, or one for each plane. They are uploaded at once. */
  push(data: Bytes | readonly Bytes[], init: FrameInit): void;
  /** A `VideoFrame` may be uploaded a moment later, in order. `capture` waits for it. */
  push(image: VideoFrame | Drawable | PixelsLike, options?: FrameOptions): void;
  push(data: unknown, options: FrameOptions = {}): void {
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
    const follows = this.newest.isShown && !isVideoFrame(data);
    this.newest = {};
    const dirty = dirtyRectOf(init);
    if (follows) this.newest.dirty = dirty;
    if (isVideoFrame(data)) return this.feedVideoFrame(data, options, this.importer);
    if (isDrawable(data))
      return this.feedDecoded(
        { init: drawableInit(data, options, this.context.colorSpace), pixels: data },
        options.timestamp,
      );
    if (!('format' in init)) {
      throw invalidFrame(
        `push was given ${show(data)} and no format. Pass bytes with { format, codedWidth, codedHeight }, or a VideoFrame, canvas, ImageBitmap or ImageData.`,
      );
    }
    const [bytes, described] = quantised(data as Bytes, init);
    const shape = this.check(described);
    this.feed(shape, init.timestamp, this.texelsOf(shape, bytes, described.layout));
  }

  override dispose(): void {
    super.dispose();
    this.still = undefined;
  }

  /** @internal */
  override contextRestored(): void {
    const { still } = this;
    if (still?.texels) super.feed(still.shape, still.timestamp, still.texels);
  }

  /** @internal */
  protected override feed(shape: FrameShape, timestamp: number | undefined, texels: TexelsOf): void {
    // A listener may push again, or reuse the bytes, as the frame is shown.
    const { still: before, newest: push } = this;
    const still = this.noteFrame(shape, timestamp);
    if (still) still.texels = copyFrame(shape, texels);
    try {
      if (!this.feedPart(push, shape, timestamp, texels)) super.feed(shape, timestamp, texels);
      this.newest.isShown = this.newest === push && !this.needsSnapshot;
    } catch (error) {
      this.still = before;
      throw error;
    }
  }

  /** @internal */
  protected override feedLater(
    shape: FrameShape,
    timestamp: number | undefined,
    load: () => Promise<TexelsOf>,
  ): void {
    const still = this.noteFrame(shape, timestamp);
    super.feedLater(shape, timestamp, async () => {
      const texels = await load();
      if (still && still === this.still) still.texels = copyFrame(shape, texels);
      return texels;
    });
  }

  /** Uploads only what has changed, if the last frame's textures may be written over. Returns whether it did. */
  private feedPart(push: Push, shape: FrameShape, timestamp: number | undefined, texels: TexelsOf): boolean {
    if (!push.dirty) return false;
    enablePartialRedraw();
    this.deliver();
    const { current, version } = this;
    const { device } = this.context.gpu;
    if (!current || push !== this.newest || !device.alive) return false;
    const planes = current.planes!;
    const areOurs = planes.every(({ references, texture }) => references === 1 && texture.format !== 'video');
    if (!areOurs || JSON.stringify(current.shape) !== JSON.stringify(shape)) return false;
    const changed = uploadOver(device, planes, shape, texels, push.dirty);
    const { changedAt } = version;
    this.replace({ shape, time: timeOf(timestamp), planes: planes.map((plane) => plane.retain()) });
    markDirty(version, changedAt, changed);
    return true;
  }

  private noteFrame(shape: FrameShape, timestamp: number | undefined): FrameSource['still'] {
    const { alive, gl } = this.context.gpu.device;
    const now = performance.now();
    // A headless context has no canvas, and is never lost.
    const keeps = !alive || (!!gl.canvas && now - this.pushedAt >= STILL_MS);
    this.pushedAt = now;
    return (this.still = keeps ? { shape, timestamp } : undefined);
  }
}
