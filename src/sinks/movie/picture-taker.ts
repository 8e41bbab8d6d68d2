import { createCanvas2D } from '../../base/canvas.js';
import { fitRect, sizeOf } from '../../base/geometry.js';
import { convertSpace } from '../../color/convert.js';
import {
  storedIn,
  type BaseNode,
  type Context,
  type Framebuffer,
  type Recipe,
  type TargetOutput,
} from '../../core/index.js';
import { SpareBuffers } from '../../media/spare-buffers.js';
import { inFrame } from '../../readback/framing.js';
import { enlargedFor } from '../../readback/letterbox.js';
import { originalFrame } from '../../readback/original-frame.js';
import { rawOutput, readFrameOf, type RawFrame, type RawSettings } from '../../readback/raw-frames.js';
import { conversionFor, drawAndHold, withSnapshot } from '../../readback/readback.js';
import { CanvasOutlet, leavesByCanvas } from '../frames/canvas-outlet.js';
import type { EncoderInput } from './encoder-input.js';
import { rawSettingsOf, type WriterSettings } from './options.js';

/** A picture for an encoder: planes that were read back, or a canvas's frame, which is still on the GPU. */
export type Picture = RawFrame | VideoFrame;

export function isRaw(picture: Picture): picture is RawFrame {
  return 'data' in picture;
}

export function closePicture(taking: Promise<Picture>): void {
  taking.then(
    (picture) => isRaw(picture) || picture.close(),
    () => undefined,
  );
}

/** Takes a writer's pictures from the graph. The caller closes each. */
export class PictureTaker {
  readonly buffers = new SpareBuffers();
  /**
   * Whether the encoder takes a canvas's frames. Until the file is open and that is known, pictures are taken as the
   * context would have them, since a canvas's frame can still be made into planes.
   */
  private usesCanvas?: boolean;
  private needsFullRange = false;
  private outlet?: CanvasOutlet;
  /** Where each frame came from. The writer may have been unplugged since. */
  private readonly contexts = new WeakMap<VideoFrame, Context>();

  /** The graph as it stands. `settle` gives the settings once the picture is known. */
  take(node: BaseNode, settle: (image: Recipe) => RawSettings): Promise<Picture> {
    return withSnapshot<Picture>(node, async (own) => {
      const settings = this.coded(settle(own.image));
      const shown = sizeOf(fitRect(own.image.fullSize, settings.size!, settings.fit));
      const subject = { ...own, image: enlargedFor(own.image, shown, true) };
      const { context, image } = subject;
      if (!this.wantsCanvas(context))
        return originalFrame(image, settings, this.buffers) ?? readFrameOf(subject, settings, this.buffers);
      const root = conversionFor(subject, [settings], () => inFrame(context, image, settings));
      const picture = drawAndHold(subject, root);
      try {
        return this.frameOf(context, picture);
      } finally {
        picture.release();
        context.renderer.deliverFrames();
      }
    });
  }

  /** An output that offers every frame to `receive`, which calls `take` before it returns if it wants that one. */
  output(
    context: Context,
    image: Recipe,
    settings: RawSettings,
    receive: (take: () => Promise<Picture>) => void,
  ): TargetOutput {
    if (!this.wantsCanvas(context))
      return rawOutput(context, image, this.coded(settings), (read) => receive(() => read(this.buffers)));
    return {
      kind: 'target',
      recipe: inFrame(context, image, settings),
      everyFrame: true,
      receive: (picture) => receive(() => new Promise((resolve) => resolve(this.frameOf(context, picture)))),
    };
  }

  /** From now on, pictures are taken as this encoder needs them. */
  follow({ feed }: EncoderInput): void {
    this.usesCanvas = feed === 'canvas';
    this.needsFullRange = feed === 'full-range planes';
  }

  /** Makes planes of a canvas's frame that was taken before the encoder turned out to need them. */
  async suited(frame: Picture, writing: WriterSettings): Promise<Picture> {
    if (this.usesCanvas || isRaw(frame)) return frame;
    const settings = this.coded(rawSettingsOf(writing, writing.size!));
    const context = this.contexts.get(frame)!;
    context.gpu.device.checkAlive();
    const picture = context.gpu.cache.upload(settings.size!, 'video', { drawable: frame });
    try {
      const image = convertSpace(storedIn(picture, 'frame', 'opaque'), 'srgb', context.colorSpace);
      return await readFrameOf({ context, image, lasts: false }, settings, this.buffers);
    } finally {
      picture.release();
    }
  }

  wantsCanvas(context: Context | undefined): boolean {
    return (this.usesCanvas ??= !!context && typeof VideoFrame !== 'undefined' && leavesByCanvas(context));
  }

  private coded(settings: RawSettings): RawSettings {
    return this.needsFullRange ? { ...settings, fullRange: true } : settings;
  }

  private frameOf(context: Context, picture: Framebuffer): VideoFrame {
    const outlet = (this.outlet ??= new CanvasOutlet(createCanvas2D([1, 1], { alpha: false }).canvas));
    outlet.paint(context, picture);
    const frame = new VideoFrame(outlet.canvas, { timestamp: 0, alpha: 'discard' });
    this.contexts.set(frame, context);
    return frame;
  }
}
