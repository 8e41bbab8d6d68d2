// three.js works in linear light, with straight alpha in its textures and the bottom row first.
import { FramepipeError, show } from '../base/errors.js';
import { SRGB_CURVE } from '../color/glsl.js';
import { draw, type BaseNode, type Context, type Recipe, type SourceOptions } from '../core/index.js';
import { TextureSource } from '../sources/texture-source.js';
import { Engine, frameInitOf, type EngineContextOptions, type EngineFrameOptions } from './shared-context.js';
import { TextureSink } from './texture-sink.js';

/** What is used of three.js's `WebGLRenderer`. */
export interface ThreeRenderer {
  readonly properties: { get(object: unknown): unknown };
  getContext(): unknown;
  resetState(): void;
  getRenderTarget(): unknown;
  getActiveCubeFace(): number;
  getActiveMipmapLevel(): number;
  setRenderTarget(target: unknown, face: number, level: number): void;
}

/** What is used of three.js's `ExternalTexture`. */
export interface ThreeExternalTexture {
  sourceTexture: unknown;
}

/** What is used of three.js's `WebGLRenderTarget`. */
export interface ThreeRenderTarget {
  readonly width: number;
  readonly height: number;
  readonly texture: unknown;
}

const three = /* @__PURE__ */ new Engine<ThreeRenderer>('createThreeContext', "three.js's WebGLRenderer");

/** A context on a three.js renderer's own GL context. Each keeps its GL state, with no call from you. */
export function createThreeContext(renderer: ThreeRenderer, options: EngineContextOptions = {}): Context {
  return three.share(
    renderer,
    (renderer as Partial<ThreeRenderer> | undefined)?.getContext?.(),
    options,
    () => {
      const target = [
        renderer.getRenderTarget(),
        renderer.getActiveCubeFace(),
        renderer.getActiveMipmapLevel(),
      ] as const;
      renderer.resetState();
      // This also brings its viewport and scissor back.
      renderer.setRenderTarget(...target);
    },
  );
}

// Straight alpha is interpolated without regard to alpha, so a clear texel takes its neighbours' colour: black
// would show as a fringe. A glow has colour above its alpha, so alpha rises to meet it.
const STRAIGHT = `vec4 color = clamp(image(imageUv), 0.0, 1.0);
float alpha = max(max(color.r, color.g), max(color.b, color.a));
if (alpha > 0.0) return vec4(srgbToLinear(color.rgb / alpha), alpha);
vec3 away = vec3(0.5 / imageSize, -0.5 / imageSize.y);
color = image(imageUv + away.xy) + image(imageUv - away.xy) + image(imageUv + away.xz) + image(imageUv - away.xz);
return vec4(srgbToLinear(min(color.rgb / max(color.a, 1e-6), 1.0)), 0.0);`;

/** Shows the node that is piped into it as a three.js `ExternalTexture`, for any material's `map`. */
export class ThreeSink extends TextureSink {
  constructor(private readonly texture: ThreeExternalTexture) {
    if (!('sourceTexture' in Object(texture)))
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `ThreeSink was given ${show(texture)}. Pass a new ExternalTexture().`,
      );
    super('ThreeSink', 1);
  }

  /** @internal */
  protected override checkContext(context: Context, source: BaseNode): void {
    three.rendererOf(source.name, context);
    super.checkContext(context, source);
  }

  /** @internal */
  protected convert(image: Recipe): Recipe {
    const isTranslucent = image.content === 'premultiplied';
    return draw({
      name: 'three.js',
      inputs: { image: { image, window: [0, 1, 1, -1], reach: isTranslucent ? 1 : undefined } },
      alpha: 'data',
      format: 'rgba8srgb',
      helpers: [SRGB_CURVE],
      glsl: isTranslucent ? STRAIGHT : 'return vec4(srgbToLinear(image.rgb), image.a);',
    });
  }

  /** @internal */
  protected show(texture: WebGLTexture): void {
    this.texture.sourceTexture = texture;
  }

  /** @internal */
  protected hide(): void {
    this.texture.sourceTexture = null;
  }
}

/** A source that reads three.js's render targets where they are. */
export class ThreeSource extends TextureSource {
  constructor(options: SourceOptions) {
    three.rendererOf('ThreeSource', options?.context);
    super(options);
  }

  /** Call this after each render into `target`. */
  override push(target: ThreeRenderTarget, options: EngineFrameOptions = {}): void {
    const init = frameInitOf('ThreeSource.push', options);
    const { width, height, texture } = Object(target) as ThreeRenderTarget;
    // three.js has no other way to a texture's handle.
    const { properties } = three.rendererOf(this.name, this.context);
    const handle = texture && (properties.get(texture) as { __webglTexture?: WebGLTexture }).__webglTexture;
    if (!handle) {
      throw new FramepipeError(
        'INVALID_FRAME',
        `${show(target)} has no texture. Pass a WebGLRenderTarget that this renderer has rendered into.`,
      );
    }
    super.push(handle, { ...init, width, height, flipY: true, premultiplied: true, linear: true });
  }
}
