import { FramepipeError, show } from '../base/errors.js';
import { checkOptions } from '../base/params.js';
import { createContext, type Context, type ContextOptions } from '../core/index.js';

/** Those of {@link createContext}'s options that do not choose the GL context. */
export type EngineContextOptions = Omit<ContextOptions, 'canvas' | 'gl'>;

/** For a frame of an engine's. */
export interface EngineFrameOptions {
  /** In microseconds. Defaults to now. */
  timestamp?: number;
}

export function frameInitOf(owner: string, options: EngineFrameOptions): EngineFrameOptions {
  return checkOptions(owner, { timestamp: { type: 'number', default: undefined } }, options);
}

/** Another library that draws on WebGL2, and remembers GL's state as this one does. */
export class Engine<Renderer> {
  private readonly renderers = new WeakMap<Context, Renderer>();

  constructor(
    /** The public function that calls `share`. */
    private readonly factory: string,
    private readonly expected: string,
  ) {}

  /** A context on `gl`, which has the engine forget what it knew of GL's state after each use. */
  share(renderer: Renderer, gl: unknown, options: EngineContextOptions, resetState: () => void): Context {
    if (!('texStorage2D' in Object(gl)))
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `${this.factory} was given ${show(renderer)}. Pass ${this.expected}.`,
      );
    if ('canvas' in Object(options) || 'gl' in Object(options))
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `${this.factory} uses the renderer's canvas and gl. Leave those out.`,
      );
    const context = createContext({ ...options, gl: gl as WebGL2RenderingContext });
    const release = (): void => {
      // Neither engine's reset covers this.
      (gl as WebGL2RenderingContext).unpackColorSpace = 'srgb';
      resetState();
    };
    const watch = (): void => void (context.gpu.device.onRelease = release);
    watch();
    this.renderers.set(context.on('restored', watch), renderer);
    return context;
  }

  /** A texture of any other GL context would be black, with no error. */
  rendererOf(owner: string, context: Context | undefined): Renderer {
    const renderer = context && this.renderers.get(context);
    if (renderer) return renderer;
    throw new FramepipeError(
      'MIXED_CONTEXTS',
      `${owner} is not on the engine's GL context. Give every source the { context } from ${this.factory}().`,
    );
  }
}
