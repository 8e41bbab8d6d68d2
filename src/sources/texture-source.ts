import { FramepipeError, show } from '../base/errors.js';
import { sameNumbers, wholeRect, type Size } from '../base/geometry.js';
import { adopt, isReadable } from './foreign-texture.js';
import {
  createStage,
  Framebuffer,
  Source,
  stored,
  Version,
  type Description,
  type SourceOptions,
} from '../core/index.js';
import { checkOptions, type ParamSpecs } from '../base/params.js';

const INIT = {
  width: { type: 'integer', default: undefined, limits: [1, 32768] },
  height: { type: 'integer', default: undefined, limits: [1, 32768] },
  premultiplied: { type: 'boolean', default: false },
  flipY: { type: 'boolean', default: false },
  timestamp: { type: 'number', default: undefined },
} as const satisfies ParamSpecs;

/** For {@link TextureSource.push}. */
export interface TextureInit {
  width: number;
  height: number;
  /** Default false. */
  premultiplied?: boolean;
  /** Set this if the bottom row comes first, as it does in what a GL program renders. */
  flipY?: boolean;
  /** In microseconds. */
  timestamp?: number;
}

interface Shown {
  readonly handle: WebGLTexture;
  readonly size: Size;
  readonly premultiplied: boolean;
  readonly flipY: boolean;
}

/** A source that reads the caller's own 2D texture, made on `context.gl`. It is never copied, changed or deleted. */
export class TextureSource extends Source {
  private shown?: Shown;
  private readonly version = new Version();

  constructor(options: SourceOptions = {}) {
    super('TextureSource', options);
  }

  /** Call this each time the texture has a new frame. Targets that see every frame get it before this returns. */
  push(texture: WebGLTexture, init: TextureInit): void {
    this.checkUsable();
    const { width, height, premultiplied, flipY, timestamp } = checkOptions('TextureSource.push', INIT, init);
    if (!width || !height)
      throw new FramepipeError(
        'INVALID_FRAME',
        "TextureSource.push has no size. Give the texture's width and height.",
      );
    const { gpu, renderer } = this.context;
    if (!gpu.device.alive) return;
    if (!adopt(gpu.device, texture)) {
      throw new FramepipeError(
        'INVALID_FRAME',
        `${show(texture)} is not a 2D texture of this context. Create it on context.gl.`,
      );
    }
    const before = this.shown;
    const size: Size = [width, height];
    this.shown = { handle: texture, size, premultiplied, flipY };
    this.version.markFrame(timestamp === undefined ? performance.now() / 1e3 : timestamp / 1e6);
    if (before?.premultiplied === premultiplied && before.flipY === flipY && sameNumbers(before.size, size))
      renderer.schedule();
    else this.invalidateStructure();
    this.resize(size);
    // The caller may draw over the texture at any moment, so there is no waiting for the next push.
    renderer.flush(true);
  }

  /** @internal */
  override contextLost(): void {
    this.shown = undefined;
    this.invalidateStructure();
  }

  /** @internal */
  protected describe(): Description {
    if (!this.shown) return {};
    const { size, premultiplied, flipY } = this.shown;
    const texture = stored({
      name: this.name,
      size,
      content: 'premultiplied',
      version: this.version,
      origin: this,
      fetch: ({ device }) => {
        const { handle } = this.shown!;
        if (!isReadable(device, handle)) {
          device.checkAlive();
          throw new FramepipeError(
            'INVALID_FRAME',
            "TextureSource's texture was deleted. Keep it, or push another.",
          );
        }
        return {
          framebuffer: new Framebuffer({ handle, size, format: 'rgba8' }).retain(),
          area: wholeRect(size),
        };
      },
    });
    if (premultiplied && !flipY) return { image: texture };
    const image = createStage({
      name: 'texture',
      inputs: { image: { image: texture, window: flipY ? [0, 1, 1, -1] : undefined } },
      alpha: 'premultiplied',
      glsl: premultiplied ? undefined : 'return vec4(image.rgb * image.a, image.a);',
      rescaling: premultiplied ? 'always' : 'never',
      repeatable: true,
    });
    return { image };
  }
}
