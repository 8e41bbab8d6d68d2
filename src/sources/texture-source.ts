import { FramepipeError, show } from '../base/errors.js';
import type { Size } from '../base/geometry.js';
import { checkOptions, type ParamSpecs } from '../base/params.js';
import { convertSpace } from '../color/convert.js';
import { SRGB_CURVE } from '../color/glsl.js';
import {
  createStage,
  Framebuffer,
  stored,
  type Recipe,
  type SourceOptions,
  type TextureProvider,
} from '../core/index.js';
import { adopt, isReadable, isSrgb } from './foreign-texture.js';
import { FrameHolder, timeOf } from './frames/frame-holder.js';
import { SOURCE_OPTIONS } from './source-options.js';

const INIT = {
  width: { type: 'integer', default: undefined, limits: [1, 32768] },
  height: { type: 'integer', default: undefined, limits: [1, 32768] },
  premultiplied: { type: 'boolean', default: false },
  flipY: { type: 'boolean', default: false },
  linear: { type: 'boolean', default: false },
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
  /** Set this if it reads as linear light, and was premultiplied as that, as what a 3D engine renders is. */
  linear?: boolean;
  /** In microseconds. */
  timestamp?: number;
}

interface TextureShape {
  readonly size: Size;
  readonly premultiplied: boolean;
  readonly flipY: boolean;
  readonly linear: boolean;
  /** GL turns its bytes into linear light as it reads them. */
  readonly decoded: boolean;
}

/** To premultiplied sRGB. */
function conversionOf({ premultiplied, linear, decoded }: TextureShape): string | undefined {
  if (linear && premultiplied)
    return 'float alpha = image.a > 0.0 ? min(image.a, 1.0) : 1.0;\nreturn vec4(linearToSrgb(image.rgb / alpha) * alpha, image.a);';
  const color = linear || decoded ? 'linearToSrgb(image.rgb)' : 'image.rgb';
  if (!premultiplied) return `return vec4(${color} * image.a, image.a);`;
  return decoded ? `return vec4(${color}, image.a);` : undefined;
}

/** A source that reads the caller's own 2D texture, made on `context.gl`. It is never copied, changed or deleted. */
export class TextureSource extends FrameHolder<TextureShape> {
  constructor(options: SourceOptions = {}) {
    super('TextureSource', checkOptions('TextureSource', SOURCE_OPTIONS, options));
  }

  /** Call this each time the texture has a new frame. Targets that see every frame get it before this returns. */
  push(texture: WebGLTexture, init: TextureInit): void {
    this.checkUsable();
    const { width, height, premultiplied, flipY, linear, timestamp } = checkOptions(
      'TextureSource.push',
      INIT,
      init,
    );
    if (!width || !height)
      throw new FramepipeError(
        'INVALID_FRAME',
        "TextureSource.push has no size. Give the texture's width and height.",
      );
    const { gpu } = this.context;
    if (!gpu.device.alive) return;
    if (!adopt(gpu.device, texture)) {
      throw new FramepipeError(
        'INVALID_FRAME',
        `${show(texture)} is not a 2D texture of this context. Create it on context.gl.`,
      );
    }
    const size: Size = [width, height];
    const planes = [new Framebuffer({ handle: texture, size, format: 'rgba8' }).retain()];
    const decoded = !linear && isSrgb(gpu.device, texture, size);
    this.replace({ shape: { size, premultiplied, flipY, linear, decoded }, time: timeOf(timestamp), planes });
    this.resize(size);
    // The caller may draw over the texture at any moment, so there is no waiting for the next push.
    this.deliver();
  }

  /** @internal */
  protected imageOf(shape: TextureShape, provider: TextureProvider): Recipe {
    const { size, flipY } = shape;
    const fetch: TextureProvider['fetch'] = (image, cache, area) => {
      const framebuffer = provider.fetch(image, cache, area) as Framebuffer;
      if (isReadable(cache.device, framebuffer.texture.handle)) return framebuffer;
      cache.device.checkAlive();
      throw new FramepipeError(
        'INVALID_FRAME',
        "TextureSource's texture was deleted. Keep it, or push another.",
      );
    };
    const texture = stored({
      name: this.name,
      size,
      content: 'premultiplied',
      provider: { ...provider, fetch },
    });
    const glsl = conversionOf(shape);
    const upright =
      !glsl && !flipY
        ? texture
        : createStage({
            name: 'texture',
            inputs: { image: { image: texture, window: flipY ? [0, 1, 1, -1] : undefined } },
            alpha: 'premultiplied',
            glsl,
            helpers: shape.linear || shape.decoded ? [SRGB_CURVE] : [],
            rescaling: glsl ? 'never' : 'always',
            repeatable: true,
          });
    return convertSpace(upright, 'srgb', this.context.colorSpace);
  }
}
