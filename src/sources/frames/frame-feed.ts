import { coded, contextLostError, disposedError, type FramepipeError } from '../../base/errors.js';
import { sizeOf, wholeRect } from '../../base/geometry.js';
import {
  Source,
  stored,
  Version,
  type Description,
  type Framebuffer,
  type Inputs,
  type Recipe,
  type Snapshot,
} from '../../core/index.js';
import type { DecodedFrame } from '../../media/frames/decoded-frame.js';
import { convert, isOpaque } from './conversion.js';
import {
  drawableInit,
  hasYuvPlanes,
  Normaliser,
  planesInit,
  type Drawable,
} from '../../media/frames/drawables.js';
import type { Bytes, FrameInit, FrameOptions } from '../../media/frames/frame-init.js';
import { shapeOf, type FrameShape } from '../../media/frames/frame-shape.js';
import { locatePlanes } from '../../media/frames/planes.js';
import { storageOf } from './sample-storage.js';
import { TexelPacker } from './texel-packer.js';
import { texturesOf, type TexelsOf } from './textures.js';

interface Frame {
  readonly shape: FrameShape;
  /** In seconds. */
  readonly time: number;
  /** Set once it has been uploaded. */
  planes?: readonly Framebuffer[];
  /** Told when it lands, or why it never will. */
  readonly watchers: ((error?: FramepipeError) => void)[];
}

/** A source of moving pictures. It uploads frames, and lands them in the order in which they came. */
export abstract class FrameFeed<Events = unknown> extends Source<Events> {
  private landed?: Frame;
  private readonly waiting: Frame[] = [];
  private lastLanding = Promise.resolve();
  private readonly version = new Version();
  private readonly packer = new TexelPacker();
  private readonly normaliser = new Normaliser();
  private copied = new Uint8Array(0);

  /** @internal */
  override get needsSnapshot(): boolean {
    return this.waiting.length > 0;
  }

  override dispose(): void {
    super.dispose();
    this.clear(disposedError(this.name));
  }

  /** @internal */
  override contextLost(): void {
    this.clear(contextLostError());
  }

  /** @internal */
  protected describe(_: Inputs, snapshot?: Snapshot): Description {
    const frame = snapshot ? (this.waiting.at(-1) ?? this.landed) : this.landed;
    if (!frame) return {};
    if (!snapshot) return { image: this.imageOf(frame.shape, this.version, () => this.landed!) };

    if (frame === this.landed) snapshot.hold(frame.planes!);
    else {
      const done = snapshot.expect();
      frame.watchers.push((error) => {
        if (!error) snapshot.hold(frame.planes!);
        done(error);
      });
    }
    const version = new Version();
    version.markFrame(frame.time);
    return { image: this.imageOf(frame.shape, version, () => frame) };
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

  /** @internal */
  protected texelsOfDrawable(shape: FrameShape, image: Drawable | VideoFrame): TexelsOf {
    return () => ({ drawable: this.normaliser.normalise(image, shape.coded) });
  }

  /** @internal Uploads a frame now. It lands now too, unless earlier ones are still on their way. */
  protected feed(shape: FrameShape, timestamp: number | undefined, texels: TexelsOf): void {
    // A movie or camera that opens while the context is lost must still know its size.
    if (!this.context.gpu.device.alive) return this.resize(shape.display);
    const frame = frameOf(shape, timestamp);
    if (!this.waiting.length) return this.land(frame, texels);
    frame.planes = this.upload(frame, texels);
    this.enqueue(frame, () => Promise.resolve(texels));
  }

  /** @internal Checks and uploads what one of our own decoders gave. */
  protected feedDecoded({ init, pixels }: Omit<DecodedFrame, 'close'>, timestamp: number | undefined): void {
    const shape = this.check(init);
    const isPlanes = pixels instanceof Uint8Array;
    this.feed(
      shape,
      timestamp,
      isPlanes ? this.texelsOf(shape, pixels, init.layout) : this.texelsOfDrawable(shape, pixels),
    );
  }

  /** @internal */
  protected feedDrawable(image: Drawable | VideoFrame, options: FrameOptions): void {
    const init = drawableInit(image, options);
    this.feedDecoded({ init, pixels: image }, init.timestamp);
  }

  /** @internal Its planes land a moment later. If it has none, or with `whole`, the browser converts it now. */
  protected feedVideoFrame(frame: VideoFrame, options: FrameOptions, whole: boolean): void {
    // WebKit draws the wrong part of a frame that is cropped at its left or top.
    const isOffset = frame.visibleRect?.x || frame.visibleRect?.y;
    if ((whole && !isOffset) || !hasYuvPlanes(frame)) return this.feedDrawable(frame, options);
    const init = planesInit(frame, options);
    const shape = this.check(init);
    const own = frame.clone();
    this.feedLater(shape, init.timestamp, async () => {
      try {
        if (this.copied.length < own.allocationSize()) this.copied = new Uint8Array(own.allocationSize());
        return this.texelsOf(shape, this.copied, await own.copyTo(this.copied));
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
    this.lastLanding = this.lastLanding
      .then(load)
      .then((texels) => isDue() && this.land(frame, texels))
      .then(undefined, (error: FramepipeError) => {
        isDue();
        abandon(frame, error);
        if (!this.disposed) this.context.report(error);
      });
  }

  private land(frame: Frame, texels: TexelsOf): void {
    const { renderer } = this.context;
    // Writers and history must see the frame that this one replaces.
    if (this.version.frameAt > renderer.flushedAt) renderer.flush(true);
    if (this.disposed) return abandon(frame, disposedError(this.name));
    if (!renderer.gpu.device.alive) return abandon(frame, contextLostError());

    const before = this.landed;
    frame.planes ??= this.upload(frame, texels, before?.planes);
    this.landed = frame;
    before?.planes!.forEach((plane) => plane.release());
    this.version.markFrame(frame.time);
    if (JSON.stringify(before?.shape) === JSON.stringify(frame.shape)) renderer.schedule();
    else this.invalidateStructure();
    for (const watcher of frame.watchers.splice(0)) watcher();
    this.resize(frame.shape.display);
  }

  private upload({ shape }: Frame, texels: TexelsOf, reusable?: readonly Framebuffer[]): Framebuffer[] {
    const { cache, device } = this.context.gpu;
    const storage = storageOf(shape, device);
    try {
      return texturesOf(shape).map((texture, index) =>
        cache.upload(
          sizeOf(texture.area),
          storage.formats[texture.components.length]!,
          this.packer.store(texels(texture), texture, storage),
          reusable?.[index],
        ),
      );
    } finally {
      device.yield();
    }
  }

  private imageOf(shape: FrameShape, version: Version, frame: () => Frame): Recipe {
    const textures = texturesOf(shape);
    const images = textures.map(({ name, area }, index) =>
      stored({
        name: this.name,
        size: sizeOf(area),
        content: name === 'pixels' && isOpaque(shape) ? 'opaque' : 'premultiplied',
        version,
        origin: this,
        fetch: () => ({ framebuffer: frame().planes![index]!.retain(), area: wholeRect(sizeOf(area)) }),
      }),
    );
    return convert(shape, textures, images, storageOf(shape, this.context.gpu.device).unit);
  }

  private clear(reason: FramepipeError): void {
    for (const frame of [this.landed, ...this.waiting.splice(0)]) if (frame) abandon(frame, reason);
    this.landed = undefined;
    this.invalidateStructure();
  }
}

/** A frame with no timestamp is stamped with the time at which it was pushed. */
function frameOf(shape: FrameShape, timestamp: number | undefined): Frame {
  return { shape, time: timestamp === undefined ? performance.now() / 1e3 : timestamp / 1e6, watchers: [] };
}

function abandon(frame: Frame, reason: FramepipeError): void {
  frame.planes?.forEach((plane) => plane.release());
  for (const watcher of frame.watchers.splice(0)) watcher(reason);
}
