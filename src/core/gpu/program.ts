import { contextLostError, type FramepipeError } from '../../base/errors.js';
import { sameNumbers } from '../../base/geometry.js';
import type { GlState } from './gl-state.js';

/** The names by which generated shaders declare their one uniform array and their samplers. */
export const UNIFORMS = 'fp_uniforms';
export const SAMPLER = 'fp_texture';

/** The extension that generated shaders use if it is there. */
export const NO_PERSPECTIVE = 'NV_shader_noperspective_interpolation';

export type ShaderKind = 'vertex' | 'fragment';

export interface ProgramSource {
  readonly vertex: string;
  readonly fragment: string;
  readonly samplers: number;
  /** Turns the compiler's log into an error that names the author's own filter and line. */
  readonly explainFailure: (kind: ShaderKind, log: string) => FramepipeError;
}

/** A program that starts compiling when created, and is waited for only when first used. */
export class Program {
  deleted = false;
  private readonly handle: WebGLProgram;
  private readonly shaders: Record<ShaderKind, WebGLShader>;
  private readonly source: Pick<ProgramSource, 'samplers' | 'explainFailure'>;
  private uniformsLocation?: WebGLUniformLocation | null;
  private sent?: Float32Array;
  private failure?: FramepipeError;

  constructor(
    private readonly gl: WebGL2RenderingContext,
    { vertex, fragment, samplers, explainFailure }: ProgramSource,
  ) {
    // Only these, since the rest of a shader leads to its nodes, and they to their files.
    this.source = { samplers, explainFailure };
    this.handle = gl.createProgram();
    this.shaders = {
      vertex: this.compile(gl.VERTEX_SHADER, vertex),
      fragment: this.compile(gl.FRAGMENT_SHADER, fragment),
    };
    gl.linkProgram(this.handle);
  }

  /** Whether `use` would block. Only browsers that compile in parallel can tell. */
  get compiling(): boolean {
    const parallel = this.gl.getExtension('KHR_parallel_shader_compile');
    return !!parallel && this.gl.getProgramParameter(this.handle, parallel.COMPLETION_STATUS_KHR) === false;
  }

  /** Makes this the current program. Throws if it did not compile. */
  use(state: GlState): void {
    if (this.uniformsLocation !== undefined) return state.program(this.handle);
    const { gl, handle } = this;
    if (this.failure || !gl.getProgramParameter(handle, gl.LINK_STATUS))
      throw (this.failure ??= this.diagnose());
    state.program(handle);
    this.uniformsLocation = gl.getUniformLocation(handle, `${UNIFORMS}[0]`);
    for (let unit = 1; unit < this.source.samplers; unit++) {
      const location = gl.getUniformLocation(handle, SAMPLER + unit);
      if (location) gl.uniform1i(location, unit);
    }
  }

  send(uniforms: Float32Array): void {
    if (!this.uniformsLocation || sameNumbers(this.sent, uniforms)) return;
    (this.sent ??= new Float32Array(uniforms.length)).set(uniforms);
    this.gl.uniform4fv(this.uniformsLocation, uniforms);
  }

  delete(): void {
    this.deleted = true;
    this.gl.deleteProgram(this.handle);
    for (const shader of Object.values(this.shaders)) this.gl.deleteShader(shader);
  }

  private compile(type: number, text: string): WebGLShader {
    const shader = this.gl.createShader(type);
    if (!shader) throw contextLostError();
    this.gl.shaderSource(shader, text);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.handle, shader);
    return shader;
  }

  private diagnose(): FramepipeError {
    const { gl, shaders, source } = this;
    const kind = gl.getShaderParameter(shaders.vertex, gl.COMPILE_STATUS) ? 'fragment' : 'vertex';
    const log = gl.getShaderInfoLog(shaders[kind]) || gl.getProgramInfoLog(this.handle) || '';
    // A compiler that refuses says why. Silence is a lost context, which Chromium admits only in a later task.
    return gl.isContextLost() || (kind === 'vertex' && !log)
      ? contextLostError()
      : source.explainFailure(kind, log);
  }
}
