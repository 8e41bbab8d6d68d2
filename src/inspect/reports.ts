// What an editor or a debugger asks of a graph. Functions rather than methods, so that other pages leave them out.
import {
  bytesOf,
  checkNode,
  contextOf,
  Filter,
  versionOf,
  type Context,
  type GraphNode,
} from '../core/index.js';
import type { FramepipeError } from '../base/errors.js';
import type { Size } from '../base/geometry.js';
import { readNow } from '../readback/read-texture.js';

/** What {@link inspectNode} gives. */
export interface NodeReport {
  /** A filter's inputs, in order: the name that its GLSL uses, if it has one, and what feeds it. */
  readonly inputs: readonly { readonly name?: string; readonly node?: GraphNode }[];
  /** Of any other node that is fed, such as a gift or a scene: what feeds it. `explain` names such inner nodes too. */
  readonly inner?: readonly GraphNode[];
  /** Of its picture, in full-size pixels. Missing until it has one. */
  readonly size?: Size;
  /** Why it has no picture, if its settings or those of a node above it are at fault. */
  readonly error?: FramepipeError;
}

/** One texture in the cache, from {@link inspectFramebuffers}. */
export interface FramebufferReport {
  readonly size: Size;
  /** Such as `rgba8`. */
  readonly format: string;
  readonly bytes: number;
  /** At 0 it is idle, and waits to be used again. */
  readonly references: number;
  /** False for a texture that has only been uploaded to. */
  readonly drawnInto: boolean;
}

/** What {@link timeFrame} gives. */
export interface FrameTiming {
  readonly seconds: number;
  readonly draws: number;
}

/** A node's wiring and size as they stand. It draws nothing. */
export function inspectNode(node: GraphNode): NodeReport {
  checkNode(node);
  node.context?.renderer.update();
  const { image, error } = node.resolve();
  const picture = { size: image?.fullSize, error };
  if (node instanceof Filter) return { inputs: inputsOf(node as Filter), ...picture };
  const inner = node.inputs.filter(Boolean) as GraphNode[];
  return { inputs: [], ...(inner.length && { inner }), ...picture };
}

function inputsOf({ definition, inputs }: Filter): NodeReport['inputs'] {
  const names = 'build' in definition ? [] : Object.keys(definition.inputs ?? { image: {} });
  return inputs.map((node, index) => ({ name: names[index], node: node as GraphNode | undefined }));
}

/** Every texture in a context's cache, oldest first. */
export function inspectFramebuffers(context: Context): FramebufferReport[] {
  return Array.from(contextOf({ context }).gpu.cache.all, ({ texture, references }) => ({
    size: texture.size,
    format: texture.format,
    bytes: bytesOf(texture),
    references,
    drawnInto: !!texture.attachment,
  }));
}

/** Draws everything that is on show again, kept results included, and blocks until the GPU has finished. */
export function timeFrame(context: Context): FrameTiming {
  const { renderer, gpu } = contextOf({ context });
  const probe = gpu.cache.acquire([1, 1], 'rgba8');
  // Browsers return from `finish` at once, but a read has to wait.
  const drain = (): void =>
    gpu.device.use(() => {
      gpu.device.clear(probe.texture, [0, 0, 1, 1], [0, 0, 0, 0]);
      readNow(gpu.device.gl, [1, 1], new Uint8Array(4));
    });
  try {
    context.render();
    drain();
    for (const recipe of renderer.plan().recipes) if (recipe.kind !== 'stored') versionOf(recipe).touch();
    const [start, before] = [performance.now(), context.stats.draws];
    context.render();
    drain();
    return { seconds: (performance.now() - start) / 1000, draws: context.stats.draws - before };
  } finally {
    probe.release();
  }
}
