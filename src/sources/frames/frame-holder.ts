import { contextLostError, FramepipeError } from '../../base/errors.js';
import {
  Source,
  Version,
  type Description,
  type Framebuffer,
  type Recipe,
  type TextureProvider,
} from '../../core/index.js';
import type { PlaneProvider } from '../../readback/originals.js';
import type { Snapshot } from '../../readback/snapshot.js';

export interface HeldFrame<Shape> {
  /** All that its recipe depends on, as plain data. */
  readonly shape: Shape;
  /** In seconds. */
  readonly time: number;
  /** One reference to each. Missing until it has been uploaded. */
  planes?: readonly Framebuffer[];
  /** For a frame that is uploaded only if something draws it. */
  readonly deferred?: {
    upload(): Framebuffer[];
    close(): void;
    abreast: ReturnType<PlaneProvider['abreast']>;
  };
}

function planesOf(frame: HeldFrame<unknown>): readonly Framebuffer[] {
  return (frame.planes ??= frame.deferred!.upload());
}

/** A frame with no timestamp has the time at which it was pushed. */
export function timeOf(timestamp: number | undefined): number {
  return timestamp === undefined ? performance.now() / 1e3 : timestamp / 1e6;
}

/** A source whose picture is its current frame, in textures. */
export abstract class FrameHolder<Shape, Events = unknown> extends Source<Events> {
  /** Nothing can be piped into it. */
  readonly takesInput = false;
  /** @internal */
  protected current?: HeldFrame<Shape>;
  /** @internal Sources with the same one always change together. */
  protected origin: object = this;
  /** @internal */
  protected readonly version = new Version();
  /** Set while it has no frame only because the context was lost, so that a scene holds its targets back. */
  private loss?: FramepipeError;

  /** @internal With `freeze`, this makes it `Freezable`. */
  get needsSnapshot(): boolean {
    return false;
  }

  override dispose(): void {
    super.dispose();
    this.replace(undefined);
  }

  /** @internal */
  override contextLost(): void {
    const message = `${this.name} lost its frame with the WebGL context. Give it another.`;
    if (this.current) this.loss = new FramepipeError('NO_FRAME', message, { cause: contextLostError() });
    this.replace(undefined);
  }

  /** @internal */
  freeze(snapshot: Snapshot): Description {
    if (!this.current) return this.describe();
    snapshot.hold(planesOf(this.current));
    return this.describeFrozen(this.current);
  }

  /** @internal */
  protected describe(): Description {
    if (!this.current) return { error: this.loss };
    const provider: PlaneProvider = {
      ...this.providerOf(this.version, () => this.current!),
      abreast: () => this.current!.deferred?.abreast,
    };
    return { image: this.imageOf(this.current.shape, provider) };
  }

  /** @internal */
  protected describeFrozen(frame: HeldFrame<Shape>): Description {
    const version = new Version();
    version.markFrame(frame.time);
    return {
      image: this.imageOf(
        frame.shape,
        this.providerOf(version, () => frame),
      ),
    };
  }

  /** @internal The picture that a frame makes. `provider` gives its planes to stored images. */
  protected abstract imageOf(shape: Shape, provider: TextureProvider): Recipe;

  /** @internal Has writers and history see the current frame, unless they have. Call it before that is lost. */
  protected deliver(): void {
    const { renderer } = this.context;
    if (this.version.frameAt > renderer.deliveredAt) renderer.deliverFrames();
  }

  /** @internal Takes over the frame's references. Returns whether its shape is new. */
  protected replace(frame: HeldFrame<Shape> | undefined): boolean {
    const before = this.current;
    this.current = frame;
    before?.planes?.forEach((plane) => plane.release());
    before?.deferred?.close();
    if (frame) {
      this.loss = undefined;
      this.version.markFrame(frame.time);
    }
    const isNew = JSON.stringify(before?.shape) !== JSON.stringify(frame?.shape);
    if (isNew) this.invalidateStructure();
    else if (frame) this.context.renderer.schedule();
    return isNew;
  }

  private providerOf(version: Version, frame: () => HeldFrame<Shape>): TextureProvider {
    return { version, origin: this.origin, fetch: ({ plane = 0 }) => planesOf(frame())[plane]!.retain() };
  }
}
