import { coded, contextLostError, disposedError, type FramepipeError } from '../../base/errors.js';
import { sizeOf } from '../../base/geometry.js';
import type { Texels } from '../../base/texels.js';
import {
  stored,
  type Description,
  type Framebuffer,
  type Recipe,
  type TextureProvider,
} from '../../core/index.js';
import type { Snapshot } from '../../readback/snapshot.js';
import type { DecodedFrame } from '../../media/frames/decoded-frame.js';
import { convert, isOpaque } from './conversion.js';
import { Normaliser, planesInit, spaceOf } from '../../media/frames/drawables.js';
import type { FrameImporter } from '../../media/frames/frame-importer.js';
import type { Bytes, FrameInit, FrameOptions } from '../../media/frames/frame-init.js';
import { shapeOf, type FrameShape } from '../../media/frames/frame-shape.js';
import { locatePlanes } from '../../media/frames/planes.js';
import { FrameHolder, timeOf, type HeldFrame } from './frame-holder.js';
import { storageOf } from './sample-storage.js';
import { TexelPacker } from './texel-packer.js';
import { abreastOf, texturesOf, type TexelsOf } from './textures.js';

interface Frame extends HeldFrame<FrameShape> {
  /** Told when it becomes the current frame, or why it never will. */
  readonly watchers: ((error?: FramepipeError) => void)[];
}

/** A source of moving pictures. It uploads frames, and shows them in the order in which they came. */
export abstract class FrameFeed<Events = unknown> extends FrameHolder<FrameShape, Events> {
  private readonly waiting: Frame[] = [];
  private queue = Promise.resolve();
  private readonly packer = new TexelPacker();
  private readonly normaliser = new Normaliser();

  /** @internal */
  override get needsSnapshot(): boolean {
    return this.waiting.length > 0;
  }

  /** @internal */
  get pendingTime(): number | undefined {
    return this.waiting.at(-1)?.time;
  }

  override dispose(): void {
    super.dispose();
    for (const frame of this.waiting.splice(0)) abandon(frame, disposedError(this.name));
  }

  /** @internal */
  override contextLost(): void {
    super.contextLost();
    for (const frame of this.waiting.splice(0)) abandon(frame, contextLostError());
  }

  /** @internal */
  override freeze(snapshot: Snapshot): Description {
    const frame = this.waiting.at(-1);
    if (!frame) return super.freeze(snapshot);
    const done = snapshot.expect();
    frame.watchers.push((error) => {
      if (!error) snapshot.hold(frame.planes!);
      done(error);
    });
    return this.describeFrozen(frame);
  }

  /** @internal Checks what is said of a frame, before anything changes. */
  protected check(init: FrameInit): FrameShape {
    this.checkUsable();
    return shapeOf(init, this.context.gpu.device.maxTextureSize);
  }

  /** @internal */
  protected texelsOf(
    shape: FrameShape,
    data: Bytes | readonly Bytes[],
    layout: FrameInit['layout'],
  ): TexelsOf {
    const planes = locatePlanes(data, layout, shape);
    return (texture) => this.packer.pack(shape, texture, planes);
  }

  /** @internal Uploads a frame now. It is shown now too, unless earlier ones are still on their way. */
  protected feed(shape: FrameShape, timestamp: number | undefined, texels: TexelsOf): void {
    // A movie or camera that opens while the context is lost must still know its size.
    if (!this.context.gpu.device.alive) return this.resize(shape.display);
    const frame = frameOf(shape, timestamp);
    if (!this.waiting.length) return this.commit(frame, texels);
    frame.planes = this.upload(frame, texels);
    this.enqueue(frame, () => Promise.resolve(texels));
  }

  /** @internal Checks and uploads what one of our own decoders gave. */
  protected feedDecoded({ init, pixels }: Omit<DecodedFrame, 'close'>, timestamp: number | undefined): void {
    const shape = this.check(init);
    const texels: TexelsOf =
      pixels instanceof Uint8Array
        ? this.texelsOf(shape, pixels, init.layout)
        : () => ({
            drawable: this.normaliser.normalise(pixels, shape.coded, spaceOf(shape)),
            unmanaged: shape.unmanaged,
          });
    this.feed(shape, timestamp, texels);
  }

  /** @internal Shows planes that a writer may take as they are, so they are uploaded only if drawn. It calls `close`. */
  protected feedUnread(
    { init, pixels }: { init: FrameInit; pixels: Uint8Array },
    timestamp: number,
    close: () => void,
  ): void {
    const shape = this.check(init);
    const texels = this.texelsOf(shape, pixels, init.layout);
    if (!this.context.gpu.device.alive) return (close(), this.resize(shape.display));
    const deferred = {
      upload: () => this.upload(frame, texels),
      close,
      abreast: abreastOf(shape, init, texels),
    };
    const frame: Frame = { ...frameOf(shape, timestamp), deferred };
    this.commit(frame, texels);
  }

  /** @internal A whole frame is uploaded now, and planes a moment later. The caller keeps its frame. */
  protected feedVideoFrame(frame: VideoFrame, options: FrameOptions, importer: FrameImporter): void {
    const init = planesInit(frame, options);
    const whole = importer.takeWhole(frame, options);
    if (whole) {
      try {
        return this.feedDecoded(whole, init.timestamp);
      } finally {
        whole.close();
      }
    }
    const shape = this.check(init);
    const own = frame.clone();
    this.feedLater(shape, init.timestamp, async () => {
      try {
        const planes = await importer.takePlanes(own, init);
        // Nothing fills them again before the next frame's turn.
        planes.close();
        return this.texelsOf(shape, planes.pixels, planes.init.layout);
      } catch (cause) {
        throw coded(
          cause,
          'INVALID_FRAME',
          "The VideoFrame's planes could not be read. Try { videoFrames: 'whole' }.",
        );
      } finally {
        own.close();
      }
    });
  }

  /** @internal Takes a frame whose texels have to be waited for. `load` runs in its turn, even if it is dropped. */
  protected feedLater(shape: FrameShape, timestamp: number | undefined, load: () => Promise<TexelsOf>): void {
    this.enqueue(frameOf(shape, timestamp), load);
  }

  private enqueue(frame: Frame, load: () => Promise<TexelsOf>): void {
    this.waiting.push(frame);
    const isDue = (): boolean => this.waiting[0] === frame && !!this.waiting.shift();
    this.queue = this.queue
      .then(load)
      .then((texels) => isDue() && this.commit(frame, texels))
      .then(undefined, (error: FramepipeError) => {
        isDue();
        abandon(frame, error);
        if (!this.disposed) this.context.report(error);
      });
  }

  private commit(frame: Frame, texels: TexelsOf): void {
    this.deliver();
    if (this.disposed) return abandon(frame, disposedError(this.name));
    if (!this.context.gpu.device.alive) return abandon(frame, contextLostError());
    if (!frame.deferred) frame.planes ??= this.upload(frame, texels, this.current?.planes);
    this.replace(frame);
    for (const watcher of frame.watchers.splice(0)) watcher();
    this.resize(frame.shape.display);
  }

  private upload({ shape }: Frame, texels: TexelsOf, reusable?: readonly Framebuffer[]): Framebuffer[] {
    const { cache, device } = this.context.gpu;
    const storage = storageOf(shape, device);
    return device.use(() =>
      texturesOf(shape).map((texture, index) => {
        const packed = this.packer.store(texels(texture), texture, storage);
        const format =
          isVideo(packed) && !device.isSoftware ? 'video' : storage.formats[texture.components.length]!;
        const tagged = 'drawable' in packed ? { ...packed, colorSpace: spaceOf(shape) } : packed;
        return cache.upload(sizeOf(texture.area), format, tagged, reusable?.[index]);
      }),
    );
  }

  /** @internal */
  protected imageOf(shape: FrameShape, provider: TextureProvider): Recipe {
    const textures = texturesOf(shape);
    const images = textures.map(({ name, area }, plane) => {
      const content = name === 'pixels' && isOpaque(shape) ? 'opaque' : 'premultiplied';
      return stored({ name: this.name, size: sizeOf(area), content, provider, plane });
    });
    return convert(
      shape,
      textures,
      images,
      storageOf(shape, this.context.gpu.device).unit,
      this.context.colorSpace,
    );
  }
}

function isVideo(texels: Texels): boolean {
  return 'drawable' in texels && ('videoWidth' in texels.drawable || 'codedWidth' in texels.drawable);
}

function frameOf(shape: FrameShape, timestamp: number | undefined): Frame {
  return { shape, time: timeOf(timestamp), watchers: [] };
}

function abandon(frame: Frame, reason: FramepipeError): void {
  frame.planes?.forEach((plane) => plane.release());
  frame.deferred?.close();
  for (const watcher of frame.watchers.splice(0)) watcher(reason);
}
