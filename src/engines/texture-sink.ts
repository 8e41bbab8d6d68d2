import type { Size } from '../base/geometry.js';
import { convertSpace } from '../color/convert.js';
import {
  GraphNode,
  type BaseNode,
  type Context,
  type Description,
  type Framebuffer,
  type Inputs,
  type Recipe,
} from '../core/index.js';

/** Lends another engine the texture of its newest frame, until the next. */
export abstract class TextureSink extends GraphNode {
  private lent?: { readonly framebuffer: Framebuffer; readonly context: Context };

  /** @internal */
  override get isSink(): boolean {
    return true;
  }

  /** @internal */
  override disconnect(source: BaseNode): void {
    super.disconnect(source);
    if (!this.inputs[0]) this.takeBack();
  }

  /** @internal An sRGB image as the engine wants it. It must be a drawn one. */
  protected abstract convert(image: Recipe): Recipe;

  /** @internal */
  protected abstract show(texture: WebGLTexture, size: Size): void;

  /** @internal */
  protected abstract hide(): void;

  /** @internal */
  protected describe([image]: Inputs): Description {
    if (!image) return {};
    const receive = (framebuffer: Framebuffer): void => void (this.inputs[0] && this.lend(framebuffer));
    const recipe = this.convert(convertSpace(image, this.context!.colorSpace, 'srgb'));
    return { image, outputs: [{ kind: 'target', recipe, everyFrame: false, receive }] };
  }

  private lend(framebuffer: Framebuffer): void {
    const context = this.context!;
    const { device } = context.gpu;
    const { handle, size } = framebuffer.texture;
    // The engines read it with its own parameters, and this one with sampler objects.
    if (!prepared.has(handle)) device.use(() => (device.bindTexture(handle), sampleLinearly(device.gl)));
    prepared.add(handle);
    this.show(handle, size);
    this.letGo();
    this.lent = { framebuffer: framebuffer.retain(), context: context.on('lost', this.takeBack) };
  }

  private readonly takeBack = (): void => {
    if (this.lent) this.hide();
    this.letGo();
  };

  private letGo(): void {
    this.lent?.context.off('lost', this.takeBack);
    this.lent?.framebuffer.release();
    this.lent = undefined;
  }
}

const prepared = new WeakSet<WebGLTexture>();

function sampleLinearly(gl: WebGL2RenderingContext): void {
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
    gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
}
