import { contextLostError } from '../../base/errors.js';
import { sameNumbers, type Rect } from '../../base/geometry.js';
import type { TextureFormat } from './texture-format.js';

/** How a draw combines with what is there: summed, source-over, or as GL states it. */
export type Blend = 'add' | 'over' | BlendState;

/** The name of one of GL's constants. */
export type GlName = {
  [Name in keyof WebGL2RenderingContext]: Name extends Uppercase<Name> ? Name : never;
}[keyof WebGL2RenderingContext];

/** The blend unit's settings. `MIN` and `MAX` are not among the equations, since headless-gl lacks them. */
export interface BlendState {
  /** Source and destination for colour, then for alpha. */
  readonly factors: readonly [GlName, GlName, GlName, GlName];
  readonly equations?: readonly [color: GlName, alpha: GlName];
  readonly constant?: readonly [number, number, number, number];
}

const BLENDS: Record<Blend & string, BlendState> = {
  add: { factors: ['ONE', 'ONE', 'ONE', 'ONE'] },
  over: { factors: ['ONE', 'ONE_MINUS_SRC_ALPHA', 'ONE', 'ONE_MINUS_SRC_ALPHA'] },
};

/** Both hide a draw behind what is nearer. With `write` it hides what is further, too. */
export type Depth = 'test' | 'write';

/** How a texture is read between and beyond its texels. */
export interface Sampling {
  /** `linear` leaves 32-bit floats alone. `linear-float` interpolates them too, where the GPU can. */
  readonly filter: 'nearest' | 'linear' | 'linear-float';
  readonly wrap: 'clamp' | 'repeat';
}

/** Where this extension exists, GL's own convention for flat varyings is emulated, at a cost for each draw. */
type ProvokingVertex = Record<`${'FIRST' | 'LAST'}_VERTEX_CONVENTION_WEBGL`, number> & {
  provokingVertexWEBGL(convention: number): void;
};

const UNUSED_CAPABILITIES = [
  'CULL_FACE',
  'DITHER',
  'POLYGON_OFFSET_FILL',
  'RASTERIZER_DISCARD',
  'SAMPLE_ALPHA_TO_COVERAGE',
  'SAMPLE_COVERAGE',
  'SCISSOR_TEST',
  'STENCIL_TEST',
] as const;

/** Sets GL's state, and skips each call that would change nothing. */
export class GlState {
  private readonly current = new Map<string | number, unknown>();
  private readonly samplers = new Map<number, WebGLSampler>();
  private readonly boundSamplers: (WebGLSampler | undefined)[] = [];
  private readonly noAttributes: WebGLVertexArrayObject;
  private readonly provoking: ProvokingVertex | null;
  private baseline = false;

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly hasPixelBuffers: boolean,
    usesFlatVaryings: boolean,
  ) {
    this.provoking = usesFlatVaryings
      ? (gl.getExtension('WEBGL_provoking_vertex') as ProvokingVertex | null)
      : null;
    this.noAttributes = gl.createVertexArray();
  }

  /** Undoes whatever other code left behind that would spoil a draw, an upload or a read. */
  claim(): void {
    if (this.baseline) return;
    this.baseline = true;
    const { gl } = this;
    for (const capability of UNUSED_CAPABILITIES) gl.disable(gl[capability]);
    gl.colorMask(true, true, true, true);
    gl.depthRange(0, 1);
    gl.frontFace(gl.CCW);
    gl.lineWidth(1);
    gl.bindVertexArray(this.noAttributes);
    this.provoking?.provokingVertexWEBGL(this.provoking.FIRST_VERTEX_CONVENTION_WEBGL);
    gl.unpackColorSpace = 'srgb';
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, 0);
    gl.pixelStorei(gl.PACK_ALIGNMENT, 4);
    for (const name of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS]) gl.pixelStorei(name, 0);
    if (this.hasPixelBuffers) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  }

  /** Puts back the defaults that other code relies on, and forgets the rest, which it may change. */
  release(then?: () => void): void {
    if (!this.baseline) return;
    const { gl } = this;
    this.boundSamplers.forEach((_, unit) => gl.bindSampler(unit, null));
    this.unpack(4, 0, 0, 0, false);
    this.framebuffer(null);
    this.blend(undefined);
    this.depth(undefined);
    if (this.current.has('equations')) this.equations();
    this.activeUnit(0);
    gl.bindVertexArray(null);
    this.provoking?.provokingVertexWEBGL(this.provoking.LAST_VERTEX_CONVENTION_WEBGL);
    this.boundSamplers.length = 0;
    this.current.clear();
    this.baseline = false;
    then?.();
  }

  framebuffer(framebuffer: WebGLFramebuffer | null): void {
    if (this.changes('framebuffer', framebuffer)) this.gl.bindFramebuffer(this.gl.FRAMEBUFFER, framebuffer);
  }

  viewport(rect: Rect): void {
    if (sameNumbers(this.current.get('viewport') as Rect | undefined, rect)) return;
    this.current.set('viewport', rect);
    this.gl.viewport(...rect);
  }

  program(program: WebGLProgram): void {
    if (this.changes('program', program)) this.gl.useProgram(program);
  }

  blend(blend: Blend | undefined): void {
    if (!this.changes('blend', blend ?? null)) return;
    const { gl } = this;
    if (!blend) return gl.disable(gl.BLEND);
    gl.enable(gl.BLEND);
    const { factors, equations, constant } = typeof blend === 'string' ? BLENDS[blend] : blend;
    gl.blendFuncSeparate(gl[factors[0]], gl[factors[1]], gl[factors[2]], gl[factors[3]]);
    this.equations(equations);
    if (constant) gl.blendColor(...constant);
  }

  depth(depth: Depth | undefined): void {
    if (!this.changes('depth', depth ?? null)) return;
    const { gl } = this;
    gl.depthMask(depth !== 'test');
    if (!depth) return gl.disable(gl.DEPTH_TEST);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
  }

  /** Binds a texture so that the next calls allocate or fill it. */
  editTexture(texture: WebGLTexture): void {
    this.activeUnit(0);
    this.texture(0, texture);
  }

  sample(
    unit: number,
    { handle, format }: { handle: WebGLTexture; format: TextureFormat },
    sampling: Sampling,
  ): void {
    this.texture(unit, handle);
    const sampler = this.samplerFor(sampling, format);
    if (this.boundSamplers[unit] !== sampler) this.gl.bindSampler(unit, (this.boundSamplers[unit] = sampler));
  }

  unpack(alignment: number, rowLength: number, skipX: number, skipY: number, premultiply: boolean): void {
    const { gl } = this;
    this.pixelStore(gl.UNPACK_ALIGNMENT, alignment);
    this.pixelStore(gl.UNPACK_ROW_LENGTH, rowLength);
    this.pixelStore(gl.UNPACK_SKIP_PIXELS, skipX);
    this.pixelStore(gl.UNPACK_SKIP_ROWS, skipY);
    this.pixelStore(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, Number(premultiply));
  }

  dispose(): void {
    this.release();
    for (const sampler of this.samplers.values()) this.gl.deleteSampler(sampler);
    this.gl.deleteVertexArray(this.noAttributes);
  }

  private equations([color, alpha]: readonly [GlName, GlName] = ['FUNC_ADD', 'FUNC_ADD']): void {
    if (this.changes('equations', color + alpha))
      this.gl.blendEquationSeparate(this.gl[color], this.gl[alpha]);
  }

  private texture(unit: number, texture: WebGLTexture): void {
    if (!this.changes(unit, texture)) return;
    this.activeUnit(unit);
    this.gl.bindTexture(this.gl.TEXTURE_2D, texture);
  }

  private activeUnit(unit: number): void {
    if (this.changes('unit', unit)) this.gl.activeTexture(this.gl.TEXTURE0 + unit);
  }

  pixelStore(name: number, value: number): void {
    if (this.changes(name, value)) this.gl.pixelStorei(name, value);
  }

  private samplerFor({ filter, wrap }: Sampling, format: TextureFormat): WebGLSampler {
    // Interpolating full floats is an extension, and asking for it without that reads black.
    const linear =
      format === 'rgba32f'
        ? filter === 'linear-float' && !!this.gl.getExtension('OES_texture_float_linear')
        : filter !== 'nearest';
    const mipmapped = format === 'rgba8mip';
    const key = Number(linear) + 2 * Number(wrap === 'repeat') + 4 * Number(mipmapped);
    let sampler = this.samplers.get(key);
    if (!sampler) {
      const { gl } = this;
      sampler = gl.createSampler();
      // WebKit gives null once the context is lost.
      if (!sampler) throw contextLostError();
      this.samplers.set(key, sampler);
      const magnify = linear ? gl.LINEAR : gl.NEAREST;
      gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, magnify);
      gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, mipmapped ? gl.LINEAR_MIPMAP_LINEAR : magnify);
      for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
        gl.samplerParameteri(sampler, name, wrap === 'repeat' ? gl.REPEAT : gl.CLAMP_TO_EDGE);
      }
    }
    return sampler;
  }

  private changes(key: string | number, value: unknown): boolean {
    if (this.current.get(key) === value) return false;
    this.current.set(key, value);
    return true;
  }
}
