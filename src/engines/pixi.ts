// PixiJS keeps images as the graph does: premultiplied sRGB, top row first.
import { FramepipeError, show } from '../base/errors.js';
import type { Size } from '../base/geometry.js';
import { drawn, type BaseNode, type Context, type Recipe, type SourceOptions } from '../core/index.js';
import { TextureSource } from '../sources/texture-source.js';
import { Engine, frameInitOf, type EngineContextOptions, type EngineFrameOptions } from './shared-context.js';
import { TextureSink } from './texture-sink.js';

/** What is used of PixiJS 8's renderer, which must be its `WebGLRenderer`. */
export interface PixiRenderer {
  readonly gl?: unknown;
  readonly texture: object;
  resetState(): void;
}

/** What is used of PixiJS's `ExternalSource`. */
export interface PixiExternalSource {
  readonly resource: unknown;
  readonly destroyed: boolean;
  updateGPUTexture(texture: WebGLTexture, width?: number, height?: number): void;
}

/** What is used of PixiJS's `RenderTexture`. */
export interface PixiRenderTexture {
  readonly source: { readonly pixelWidth: number; readonly pixelHeight: number };
}

interface GlTextureSystem {
  getGlSource(source: PixiRenderTexture['source']): { texture: WebGLTexture };
}

const pixi = /* @__PURE__ */ new Engine<PixiRenderer>(
  'createPixiContext',
  "PixiJS's WebGLRenderer, after its init()",
);

/** A context on a PixiJS renderer's own GL context. Each keeps its GL state, with no call from you. */
export function createPixiContext(renderer: PixiRenderer, options: EngineContextOptions = {}): Context {
  return pixi.share(renderer, (renderer as PixiRenderer | undefined)?.gl, options, () =>
    resetState(renderer),
  );
}

function resetState(renderer: PixiRenderer): void {
  // After a reset it takes this for granted.
  (renderer.gl as WebGL2RenderingContext | null)?.clearColor(0, 0, 0, 0);
  renderer.resetState();
}

/** Shows the node that is piped into it as a PixiJS `ExternalSource`, for any texture's `source`. */
export class PixiSink extends TextureSink {
  /** The empty texture that it came with. */
  private readonly placeholder: WebGLTexture;
  private renderer?: PixiRenderer;

  constructor(private readonly source: PixiExternalSource) {
    if (!('updateGPUTexture' in Object(source))) {
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `PixiSink was given ${show(source)}. Pass a new ExternalSource({ renderer }).`,
      );
    }
    super('PixiSink', 1);
    this.placeholder = source.resource as WebGLTexture;
  }

  /** @internal */
  protected override checkContext(context: Context, source: BaseNode): void {
    this.renderer = pixi.rendererOf(source.name, context);
    super.checkContext(context, source);
  }

  /** @internal */
  protected convert(image: Recipe): Recipe {
    return drawn(image);
  }

  /** @internal */
  protected show(texture: WebGLTexture, size: Size): void {
    if (!this.source.destroyed) this.source.updateGPUTexture(texture, ...size);
  }

  /** @internal */
  protected hide(): void {
    const { gl } = this.renderer as { gl: WebGL2RenderingContext };
    // It refuses a texture that died with a lost context.
    if (this.source.destroyed || !gl?.isTexture(this.placeholder)) return;
    this.source.updateGPUTexture(this.placeholder);
    // It would go on reading the texture that it has bound.
    resetState(this.renderer!);
  }
}

/** A source that reads PixiJS's render textures where they are. */
export class PixiSource extends TextureSource {
  constructor(options: SourceOptions) {
    pixi.rendererOf('PixiSource', options?.context);
    super(options);
  }

  /** Call this after each render into `texture`. */
  override push(texture: PixiRenderTexture, options: EngineFrameOptions = {}): void {
    const init = frameInitOf('PixiSource.push', options);
    const { source } = Object(texture) as Partial<PixiRenderTexture>;
    if (!source?.pixelWidth)
      throw new FramepipeError('INVALID_FRAME', `${show(texture)} has no source. Pass a RenderTexture.`);
    const system = pixi.rendererOf(this.name, this.context).texture as GlTextureSystem;
    const size = { width: source.pixelWidth, height: source.pixelHeight };
    super.push(system.getGlSource(source).texture, { ...init, ...size, premultiplied: true });
  }
}
