import type { Abortable } from '../../base/abort.js';
import type { Adapters } from '../../media/adapters.js';
import type { WorkingSpace } from '../../media/color/gamut.js';
import { isCanvas, type AnyCanvas } from '../../base/canvas.js';
import { DisposableEmitter } from '../../base/disposable.js';
import { coded, type FramepipeError } from '../../base/errors.js';
import { Device, type Counters } from '../gpu/device.js';
import { FramebufferCache, type CacheStats } from '../gpu/framebuffer-cache.js';
import { closeGl, isWebGl2, openGl } from '../gpu/gl-context.js';
import type { GraphNode } from './node.js';
import type { BaseNode } from './base-node.js';
import { explain, prepare, type Explanation } from './explain.js';
import { checkOptions, optional, slowCall, type Params, type ParamSpecs } from '../../base/params.js';
import { GpuResources } from '../render/gpu-resources.js';
import type { Output } from '../render/output.js';
import { Renderer } from '../render/renderer.js';
import { IterableWeakSet } from '../../base/weak-set.js';
import { postOrder } from '../../base/traverse.js';

/** How long a lost context of our own making is waited for before another takes its place. */
const RESTORE_TIMEOUT_MS = 3000;

const OPTIONS = {
  canvas: optional('a canvas', isCanvas),
  gl: optional('a WebGL2 context', isWebGl2),
  fuse: { type: 'boolean', default: true },
  precision: { type: 'choice', options: ['unorm8', 'float16'], default: 'unorm8' },
  colorSpace: { type: 'choice', options: ['srgb', 'display-p3'], default: 'srgb' },
  cacheBytes: { type: 'number', default: 2 ** 28, limits: [0, Infinity] },
  maxGpuBytes: { type: 'number', default: 2 ** 32, limits: [0, Infinity] },
  maxTextureSize: { type: 'integer', default: undefined, limits: [256, Infinity] },
} as const satisfies ParamSpecs;

/** For {@link createContext}. */
export interface ContextOptions {
  /** The canvas that gets the GL context. A `Display` on it draws with no copy. */
  canvas?: AnyCanvas;
  /** A context of the caller's own, in place of `canvas`. */
  gl?: WebGL2RenderingContext;
  /** `false` gives every filter its own framebuffer. */
  fuse?: boolean;
  /** With `float16`, colour is neither clamped nor rounded to 8 bits between filters. Default `unorm8`. */
  precision?: 'unorm8' | 'float16';
  /** The space of the graph, its displays and its captures. Sources are converted to it. Default `srgb`. */
  colorSpace?: WorkingSpace;
  /** How many bytes of idle framebuffers are kept for reuse. Default 256 MiB. */
  cacheBytes?: number;
  /** How many bytes of textures may be in use at once. A plan that needs more is `TOO_LARGE`. Default 4 GiB. */
  maxGpuBytes?: number;
  /** Lowers the GPU's own limit. Larger pictures are previewed from a reduced copy and captured in tiles. */
  maxTextureSize?: number;
}

/** What a {@link Context} emits. */
export interface ContextEvents {
  /** Something failed outside any call. With no listener it goes to `console.error`. */
  error: [error: FramepipeError];
  /** The browser took the GL context away. Nothing draws until `restored`. */
  lost: [];
  /** The graph draws again. */
  restored: [];
}

/** What {@link Context.stats} gives. */
export type ContextStats = Readonly<Counters & CacheStats>;

/** A platform other than the browser. */
interface Host {
  readonly gl: WebGL2RenderingContext;
  readonly adapters: Adapters;
  close(): void;
}

/** One GL context, with the graph that draws on it. */
export class Context extends DisposableEmitter<ContextEvents> {
  readonly colorSpace: WorkingSpace;
  readonly precision: 'unorm8' | 'float16';
  /** @internal */
  readonly renderer: Renderer;
  /** @internal */
  readonly adapters: Adapters;
  /** @internal Whether it draws on a canvas of its own making, which nobody sees. */
  readonly isPrivate: boolean;
  private readonly options: Params<typeof OPTIONS>;
  private readonly counters = { draws: 0, uploads: 0, plans: 0, texturesCreated: 0, programsLinked: 0 };
  /** @internal The sources and generators. The rest of the graph hangs from them. */
  readonly roots = new Set<BaseNode>();
  /** Temporal filters that lead to no sink. They record for as long as somebody holds them. */
  private readonly recorders = new IterableWeakSet<BaseNode>(() => this.isDisposed || this.renderer.replan());
  private readonly reported = new WeakSet<FramepipeError>();
  private replacement?: ReturnType<typeof setTimeout>;

  /** @internal */
  constructor(
    options: ContextOptions,
    private readonly host?: Host,
  ) {
    super('context');
    this.adapters = host?.adapters ?? {};
    this.options = checkOptions('createContext', OPTIONS, options);
    const { canvas, gl, fuse, precision } = this.options;
    [this.colorSpace, this.precision] = [this.options.colorSpace, precision];
    this.isPrivate = !canvas && !gl && !host;
    const gpu = this.attach(host?.gl ?? gl ?? openGl(canvas), !!gl);
    this.renderer = new Renderer(gpu, { fuse, float: precision === 'float16' }, this);
  }

  /**
   * The GL context. The engine sets all the state that it needs, and does not restore yours. Once this has been
   * read, it expects that state to change between its own calls.
   */
  get gl(): WebGL2RenderingContext {
    this.gpu.device.share();
    return this.gpu.device.gl;
  }

  /** Totals so far, and the state of the framebuffer cache. */
  get stats(): ContextStats {
    return { ...this.counters, ...this.gpu.cache.stats };
  }

  /** Whether filters share draws. It may change while the graph runs, to compare. */
  get fuse(): boolean {
    return this.renderer.options.fuse;
  }

  set fuse(fuse: boolean) {
    const checked = checkOptions('Context', OPTIONS, { fuse });
    this.renderer.options = { ...this.renderer.options, fuse: checked.fuse };
    this.renderer.replan();
  }

  /** Draws all that is dirty, now. Without this it is drawn a moment later. */
  render(): void {
    this.checkUsable();
    this.renderer.flush();
  }

  /** Compiles, without blocking where the browser can, the shaders that `node` needs for its current frame. */
  prepare(node: GraphNode, options: Abortable = {}): Promise<void> {
    return slowCall('prepare', {}, options, () => prepare(this, node));
  }

  /** The passes that make `node`: those of the displays and targets below it, or else those of its capture. */
  explain(node: GraphNode): Explanation {
    return explain(this, node);
  }

  /** Frees idle framebuffers and kept results. They are made again when needed. */
  trim(): void {
    this.gpu.dropKept();
    this.gpu.cache.trim();
  }

  /** Frees everything on the GPU, and with it this context's sources. A caller's canvas stays usable. */
  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    for (const root of this.roots) root.dispose();
    this.renderer.evict();
    clearTimeout(this.replacement);
    this.watch('removeEventListener', this.gpu.device.gl);
    this.gpu.device.dispose();
    if (this.isPrivate) closeGl(this.gpu.device.gl);
    this.host?.close();
    this.removeAllListeners();
  }

  /** @internal */
  get gpu(): GpuResources {
    return this.renderer.gpu;
  }

  /** @internal Reports each error once, however many frames it spoils. A loss has an event of its own. */
  report(error: FramepipeError): void {
    if (this.reported.has(error) || ((error.cause ?? error) as FramepipeError).code === 'CONTEXT_LOST')
      return;
    this.reported.add(error);
    try {
      if (!this.emit('error', error)) console.error(error);
    } catch (thrown) {
      console.error(thrown);
    }
  }

  /** @internal Runs the application's code where a throw would leave the engine half way. */
  guard(callback: () => unknown): void {
    try {
      callback();
    } catch (cause) {
      this.report(coded(cause, 'CALLBACK_FAILED', 'A target or listener threw. Catch errors inside it.'));
    }
  }

  /** @internal It also lets go of the filters that lead to no sink. */
  collectOutputs(): Output[] {
    const recorders = [...this.recorders].filter((node) => node.context === this && !node.disposed);
    const nodes = postOrder([...this.roots, ...recorders], (node) => node.activeReaders);
    for (const node of nodes) {
      if (!node.isCollectable || node.activeReaders.size) continue;
      for (const input of node.inputs) input?.activeReaders.delete(node);
      if (node.resolve().outputs?.length) this.recorders.add(node);
    }
    return nodes.reverse().flatMap((node) => {
      const { outputs = [], error } = node.resolve();
      if (error && node.isSink) this.renderer.later(() => this.report(error));
      return outputs;
    });
  }

  private attach(gl: WebGL2RenderingContext, isShared: boolean): GpuResources {
    const device = new Device(gl, this.counters, this.options.maxTextureSize);
    device.isShared = isShared;
    const gpu = new GpuResources(device, new FramebufferCache(device, this.options), (error) => {
      for (const root of this.roots) root.layerSkipped();
      this.report(error);
    });
    this.watch('addEventListener', gl);
    return gpu;
  }

  private watch(method: `${'add' | 'remove'}EventListener`, gl: WebGL2RenderingContext): void {
    const canvas = gl.canvas as EventTarget | undefined;
    canvas?.[method]('webglcontextlost', this.onLost);
    canvas?.[method]('webglcontextrestored', this.onRestored);
  }

  private readonly onRestored = (): void => this.restore(this.gpu.device.gl);

  private readonly onLost = (event: Event): void => {
    // Without this the browser never restores the context.
    event.preventDefault();
    this.gpu.device.abandon();
    for (const root of this.roots) root.contextLost();
    this.renderer.evict();
    if (this.isPrivate) this.replaceLater();
    this.guard(() => this.emit('lost'));
  };

  /** A browser whose GPU process is restarting has no context to give, so it is asked again. */
  private replaceLater(): void {
    this.replacement = setTimeout(() => {
      this.replaceLater();
      this.guard(() => this.restore(openGl()));
    }, RESTORE_TIMEOUT_MS);
  }

  private restore(gl: WebGL2RenderingContext): void {
    clearTimeout(this.replacement);
    this.watch('removeEventListener', this.gpu.device.gl);
    this.renderer.gpu = this.attach(gl, this.gpu.device.isShared);
    this.renderer.replan();
    for (const root of this.roots) this.guard(() => root.contextRestored());
    this.guard(() => this.emit('restored'));
  }
}

/** Makes a context of your own. Most pages need only {@link sharedContext}, which sources use by default. */
export function createContext(options: ContextOptions = {}): Context {
  return new Context(options);
}

let shared: Context | undefined;

/** The context that sources use when they are given none. It is made on first need. */
export function sharedContext(): Context {
  if (!shared || shared.disposed) shared = createContext();
  return shared;
}
