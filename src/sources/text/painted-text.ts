import { FramepipeError } from '../../base/errors.js';
import { sameNumbers, type Size } from '../../base/geometry.js';
import { convertSpace } from '../../color/convert.js';
import {
  Source,
  stored,
  Version,
  type Description,
  type Framebuffer,
  type FramebufferCache,
  type SourceOptions,
  type Stored,
} from '../../core/index.js';
import { paintedBy } from './enlarge.js';
import { platformOf } from './fonts.js';
import type { TextLayout } from './layout.js';
import { paint } from './paint.js';

/** The largest canvas that iOS gives. */
const MAX_CANVAS_PIXELS = 2 ** 24;

/** A still that shows laid-out text. Whatever shows it larger gets it painted again, at a power of two times its size. */
export class PaintedText<Events = unknown> extends Source<Events> {
  /** Nothing can be piped into it. */
  readonly takesInput = false;
  private layout?: TextLayout;
  private readonly version = new Version();
  /** By scale. */
  private readonly textures = new Map<number, Framebuffer>();

  /** @internal */
  constructor(name: string, options: SourceOptions) {
    super(name, options);
  }

  override dispose(): void {
    super.dispose();
    this.contextLost();
  }

  /** @internal */
  override contextLost(): void {
    this.textures.forEach((texture) => texture.release());
    this.textures.clear();
  }

  /** @internal It throws, changing nothing, if the text is too large. */
  show(layout: TextLayout): void {
    const { size } = layout;
    if (!this.fits(size)) {
      throw new FramepipeError(
        'TOO_LARGE',
        `${this.name} would be ${size.join('×')}. Keep it within ${this.context.gpu.device.maxTextureSize} pixels a side and ${MAX_CANVAS_PIXELS} in all: give it a maxWidth, or less text.`,
      );
    }
    const isResized = !sameNumbers(this.layout?.size, size);
    this.layout = layout;
    this.contextLost();
    this.version.touch();
    if (isResized) this.invalidateStructure();
    else this.context.renderer.schedule();
    this.resize(size);
  }

  /** @internal */
  protected describe(): Description {
    const described = this.layout;
    if (!described) return {};
    const { size: fullSize } = described;
    const sizeAt = (scale: number): Size => [fullSize[0] * scale, fullSize[1] * scale];
    const imageAt = (scale: number): Stored => {
      const fetch = (_: unknown, cache: FramebufferCache): Framebuffer => {
        // A capture that had to wait may draw a description that has been replaced since.
        if (this.disposed || !sameNumbers(this.layout!.size, fullSize))
          return this.upload(described, scale, cache);
        if (!this.textures.has(scale)) this.textures.set(scale, this.upload(this.layout!, scale, cache));
        return this.textures.get(scale)!.retain();
      };
      const provider = { version: this.version, fetch };
      const image = stored({
        name: this.name,
        size: sizeAt(scale),
        fullSize,
        content: 'premultiplied',
        provider,
      });
      paintedBy(image, { enlarged: (factor) => imageAt(scale * factor), fits: (size) => this.fits(size) });
      return image;
    };
    return { image: convertSpace(imageAt(1), 'srgb', this.context.colorSpace) };
  }

  private fits([width, height]: Size): boolean {
    return (
      Math.max(width, height) <= this.context.gpu.device.maxTextureSize && width * height <= MAX_CANVAS_PIXELS
    );
  }

  private upload(layout: TextLayout, scale: number, cache: FramebufferCache): Framebuffer {
    const platform = platformOf(this.context);
    const painted = paint(platform, layout, scale);
    return cache.upload([painted.canvas.width, painted.canvas.height], 'rgba8', platform.texelsOf(painted));
  }
}
