import { Context, sharedContext } from './context.js';
import { argumentError, show } from '../../base/errors.js';
import { sameNumbers, type Size } from '../../base/geometry.js';
import { GraphNode } from './node.js';

/** What every source takes. */
export interface SourceOptions {
  /** Defaults to the shared context. */
  context?: Context;
}

/** What every source emits. */
export interface SourceEvents {
  /** The frame's size changed, or became known. */
  resize: [size: { width: number; height: number }];
}

export function contextOf({ context = sharedContext() }: SourceOptions): Context {
  if (!(context instanceof Context))
    throw argumentError(`context is ${show(context)}. Pass what createContext() returned.`);
  context.checkUsable();
  return context;
}

/** A node where frames enter the graph. */
export abstract class Source<Events = unknown> extends GraphNode<Events & SourceEvents> {
  private size?: Size;

  protected constructor(name: string, options: SourceOptions) {
    super(name, 0, contextOf(options));
  }

  override get context(): Context {
    return super.context!;
  }

  /** In upright, square, full-size pixels. It is 0 before the first frame. */
  get width(): number {
    return this.size?.[0] ?? 0;
  }

  /** The same as `width`, downwards. */
  get height(): number {
    return this.size?.[1] ?? 0;
  }

  /** @internal */
  protected resize(size: Size): void {
    if (sameNumbers(this.size, size)) return;
    this.size = size;
    this.context.guard(() => (this as Source).emit('resize', { width: size[0], height: size[1] }));
  }
}
