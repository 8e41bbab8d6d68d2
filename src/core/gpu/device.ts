import { coded, contextLostError, disposedError, FramepipeError } from '../../base/errors.js';
import { between, type Color, type Point, type Rect, type Size } from '../../base/geometry.js';
import type { Texels } from '../../base/texels.js';
import { checkMemory, isSoftwareRenderer, longestSide } from './gl-context.js';
import { GlState, type Blend, type Depth, type Sampling } from './gl-state.js';
import { NO_PERSPECTIVE, Program, type ProgramSource } from './program.js';
import { TEXTURE_FORMATS, type TextureFormat } from './texture-format.js';

/** Enough for any real graph. It bounds a shader editor, which makes a program for each keystroke. */
const MAX_PROGRAMS = 512;

export interface Texture {
  readonly handle: WebGLTexture;
  readonly size: Size;
  readonly format: TextureFormat;
  /** Made when the texture is first drawn into. */
  attachment?: WebGLFramebuffer;
  /** Made when it is first drawn into with depth. */
  depth?: WebGLRenderbuffer;
}

/** What a {@link Geometry} draws. */
export type Primitive = 'points' | 'lines' | 'triangles';

export interface DrawCall {
  /** `null` is the canvas. */
  readonly target: Texture | null;
  readonly viewport: Rect;
  readonly clip?: Rect;
  readonly program: Program;
  readonly uniforms: Float32Array;
  readonly textures: readonly Texture[];
  readonly samplings: readonly Sampling[];
  /** It reads what lies under it, from the texture unit after its own. */
  readonly backdrop?: boolean;
  readonly blend: Blend | undefined;
  readonly depth?: Depth;
  readonly primitive: Primitive;
  readonly vertices: number;
}

/** Totals since the context was created. They outlive a lost device. */
export interface Counters {
  draws: number;
  uploads: number;
  plans: number;
  texturesCreated: number;
  programsLinked: number;
}

/** The one owner of GL. It keeps to the part of WebGL2 that headless-gl implements. */
export class Device {
  readonly maxTextureSize: number;
  readonly headless: boolean;
  /** Whether the CPU draws. What helps only then is off on a GPU. */
  readonly isSoftware: boolean;
  /** Set once other code may use the same GL context, after which no state is trusted between our calls. */
  isShared = false;
  /** Tells such code that the state has changed. */
  onRelease?: () => void;
  private readonly state: GlState;
  private users = 0;
  private readonly extensions: Record<string, boolean> = {};
  private readonly programs = new Map<string, Program>();
  private ended?: 'lost' | 'disposed';

  constructor(
    readonly gl: WebGL2RenderingContext,
    readonly counters: Counters,
    maxTextureSize = Infinity,
  ) {
    this.headless = !!gl.getExtension('STACKGL_destroy_context');
    this.isSoftware = this.headless || isSoftwareRenderer(gl);
    gl.getExtension(NO_PERSPECTIVE);
    this.maxTextureSize = Math.min(maxTextureSize, longestSide(gl) || 2048);
    this.state = new GlState(gl, !this.headless, this.isSoftware);
  }

  get alive(): boolean {
    return !this.ended && !this.gl.isContextLost();
  }

  /** Enables an extension on first need, since that is a round trip to the GPU's process. */
  has(extension: string): boolean {
    return (this.extensions[extension] ??= !!this.gl.getExtension(extension));
  }

  /** Ask before making a texture to draw into. */
  drawsInto(format: TextureFormat): boolean {
    return (
      !format.endsWith('f') ||
      this.has('EXT_color_buffer_float') ||
      (format === 'rgba16f' && this.has('EXT_color_buffer_half_float'))
    );
  }

  checkAlive(): void {
    if (!this.alive) throw this.ended === 'disposed' ? disposedError('context') : contextLostError();
  }

  /** A context's lower limit is for images, which can be tiled. A table that is uploaded need only fit the GPU. */
  checkSize(size: Size, isUpload: boolean): void {
    if (Math.max(...size) > this.maxTextureSize && !(isUpload && Math.max(...size) <= longestSide(this.gl))) {
      throw new FramepipeError(
        'TOO_LARGE',
        `A ${size.join('×')} image is over this GPU's limit of ${this.maxTextureSize} pixels a side. Use a smaller size.`,
      );
    }
  }

  /** Only if `checked` does it notice that memory has run out. */
  createTexture(size: Size, format: TextureFormat, checked: boolean): Texture {
    const { gl } = this;
    const handle = gl.createTexture();
    this.bindTexture(handle);
    const levels = format === 'rgba8mip' ? 32 - Math.clz32(Math.max(...size)) : 1;
    const { storage } = TEXTURE_FORMATS[format];
    if (format !== 'video')
      gl.texStorage2D(gl.TEXTURE_2D, levels, typeof storage === 'number' ? storage : gl[storage], ...size);
    if (checked) checkMemory(gl, () => gl.deleteTexture(handle));
    this.counters.texturesCreated++;
    return { handle, size, format };
  }

  /** Binds a texture, or the canvas, to be drawn into or read. */
  bindTarget(target: Texture | null): void {
    const { gl, state } = this;
    state.claim();
    if (!target || target.attachment) return state.framebuffer(target?.attachment ?? null);
    state.framebuffer((target.attachment = gl.createFramebuffer()));
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target.handle, 0);
  }

  /** Binds a texture for the calls that follow. */
  bindTexture(handle: WebGLTexture): void {
    this.state.claim();
    this.state.editTexture(handle);
  }

  deleteTexture({ handle, attachment, depth }: Texture): void {
    if (this.ended) return;
    if (attachment) this.gl.deleteFramebuffer(attachment);
    if (depth) this.gl.deleteRenderbuffer(depth);
    this.gl.deleteTexture(handle);
  }

  upload({ handle, size, format }: Texture, texels: Texels, at: Point = [0, 0]): void {
    const { gl, state } = this;
    const { channels, type } = TEXTURE_FORMATS[format];
    this.bindTexture(handle);
    this.counters.uploads++;
    if ('data' in texels) {
      state.unpack(1, texels.rowLength ?? 0, 0, 0, false);
      return gl.texSubImage2D(gl.TEXTURE_2D, 0, ...at, ...size, gl[channels], gl[type], texels.data);
    }
    gl.unpackColorSpace = texels.colorSpace ?? 'srgb';
    state.unpack(4, 0, ...(texels.origin ?? [0, 0]), true);
    state.pixelStore(
      gl.UNPACK_COLORSPACE_CONVERSION_WEBGL,
      texels.unmanaged ? gl.NONE : gl.BROWSER_DEFAULT_WEBGL,
    );
    try {
      if (format === 'video') gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl[type], texels.drawable);
      else gl.texSubImage2D(gl.TEXTURE_2D, 0, ...at, ...size, gl[channels], gl[type], texels.drawable);
    } catch (error) {
      throw (error as Error).name === 'SecurityError'
        ? coded(error, 'BLOCKED_ORIGIN', 'The image comes from another origin. Load it with CORS.')
        : coded(error, 'INVALID_FRAME', 'The browser could not read the image. Check that it is still open.');
    }
  }

  /** Equal sources share one program. */
  program(source: ProgramSource): Program {
    const key = source.vertex + source.fragment;
    let program = this.programs.get(key);
    if (!program) {
      program = new Program(this.gl, source);
      this.counters.programsLinked++;
    }
    // Re-inserting keeps the map in LRU order.
    this.programs.delete(key);
    this.programs.set(key, program);
    for (const [oldKey, old] of this.programs) {
      if (this.programs.size <= MAX_PROGRAMS) break;
      old.delete();
      this.programs.delete(oldKey);
    }
    return program;
  }

  /** Waits for a program, and throws if it did not compile. */
  link(program: Program): void {
    this.state.claim();
    program.use(this.state);
  }

  clear(target: Texture | null, area: Rect, [red, green, blue, alpha = 1]: Color): void {
    const { gl } = this;
    this.bindTarget(target);
    this.scissor(target, area);
    gl.clearColor(red, green, blue, alpha);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.disable(gl.SCISSOR_TEST);
  }

  /** Gives the target a depth buffer with nothing in it. */
  clearDepth(target: Texture): void {
    const { gl } = this;
    this.bindTarget(target);
    if (!target.depth) {
      const depth = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, depth);
      gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT24, ...target.size);
      checkMemory(gl, () => gl.deleteRenderbuffer(depth));
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, depth);
      target.depth = depth;
    }
    this.state.depth('write');
    gl.clearDepth(1);
    gl.clear(gl.DEPTH_BUFFER_BIT);
  }

  /** Spares a tile GPU from loading or storing an attachment whose contents nobody needs. */
  invalidate(target: Texture, attachment: 'COLOR_ATTACHMENT0' | 'DEPTH_ATTACHMENT'): void {
    if (this.isSoftware) return;
    this.bindTarget(target);
    this.gl.invalidateFramebuffer(this.gl.FRAMEBUFFER, [this.gl[attachment]]);
  }

  /** Copies `area` to the same place in another texture. */
  copy(from: Texture, to: Texture, area: Rect): void {
    this.bindTarget(from);
    this.bindTexture(to.handle);
    this.gl.copyTexSubImage2D(this.gl.TEXTURE_2D, 0, area[0], area[1], ...area);
  }

  generateMipmaps({ handle }: Texture): void {
    this.bindTexture(handle);
    this.gl.generateMipmap(this.gl.TEXTURE_2D);
  }

  draw(call: DrawCall, backdrop?: Texture): void {
    const { target, viewport, clip, program, uniforms, textures, blend, depth, primitive, vertices } = call;
    const { gl, state } = this;
    this.bindTarget(target);
    if (blend && target?.format === 'rgba32f' && !this.has('EXT_float_blend') && this.alive)
      throw new FramepipeError('UNSUPPORTED', "This GPU cannot blend into 'rgba32f'. Use 'rgba16f'.");
    state.viewport(this.inBuffer(target, viewport));
    state.blend(blend);
    state.depth(depth);
    program.use(state);
    program.send(uniforms);
    textures.forEach((texture, unit) => state.sample(unit, texture, call.samplings[unit]!));
    if (backdrop) state.sample(textures.length, backdrop, { filter: 'nearest', wrap: 'clamp' });
    const mode = primitive === 'triangles' ? gl.TRIANGLES : primitive === 'lines' ? gl.LINES : gl.POINTS;
    if (clip) this.scissor(target, clip);
    gl.drawArrays(mode, 0, vertices);
    if (clip) gl.disable(gl.SCISSOR_TEST);
    this.counters.draws++;
  }

  /** All that changes GL's state runs inside this, which hands a shared context back to the application after. */
  use<T>(work: () => T): T {
    this.users++;
    try {
      return work();
    } finally {
      if (!--this.users && this.isShared && !this.ended) this.state.release(this.onRelease);
    }
  }

  /** Call when the application gets hold of the GL context. */
  share(): void {
    this.use(() => (this.isShared = true));
  }

  /** Every handle died with the context, so there is nothing to delete. */
  abandon(): void {
    this.ended ??= 'lost';
    for (const program of this.programs.values()) program.deleted = true;
  }

  dispose(): void {
    if (!this.ended) {
      for (const program of this.programs.values()) program.delete();
      this.state.dispose();
    }
    this.ended = 'disposed';
  }

  private scissor(target: Texture | null, rect: Rect): void {
    this.gl.enable(this.gl.SCISSOR_TEST);
    this.gl.scissor(...this.inBuffer(target, rect));
  }

  /** A canvas too large for the browser gets a smaller drawing buffer, which is stretched over it. */
  private inBuffer(target: Texture | null, rect: Rect): Rect {
    if (target) return rect;
    const { canvas, drawingBufferWidth, drawingBufferHeight } = this.gl;
    const { width, height } = canvas;
    if (drawingBufferWidth === width && drawingBufferHeight === height) return rect;
    const across = (x: number): number => Math.round((x * drawingBufferWidth) / width);
    const down = (y: number): number => Math.round((y * drawingBufferHeight) / height);
    return between(across(rect[0]), down(rect[1]), across(rect[0] + rect[2]), down(rect[1] + rect[3]));
  }
}
