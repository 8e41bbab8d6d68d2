import type { Context } from './context.js';
import { DisposableEmitter } from '../../base/disposable.js';
import { argumentError, coded, FramepipeError, show } from '../../base/errors.js';
import type { Recipe } from '../recipe/recipe.js';
import { ownRecipes, patchUniforms } from '../recipe/patch-uniforms.js';
import type { Output } from '../render/output.js';
import { postOrder } from '../../base/traverse.js';
import { versionOf } from '../recipe/version.js';
import { IterableWeakSet } from '../../base/weak-set.js';

/** What a node amounts to, given its inputs. */
export interface Description {
  /** Missing until every input that it needs has a frame. */
  readonly image?: Recipe;
  /** Numbers for `measure`. */
  readonly data?: Recipe;
  readonly outputs?: readonly Output[];
  /** Why there is no image, if this node or one above it is at fault. */
  readonly error?: FramepipeError;
}

export type Inputs = readonly (Recipe | undefined)[];

export function rootsOf({ image, data, outputs = [] }: Description): Recipe[] {
  return [image, data, ...outputs.map((output) => output.recipe)].filter((recipe) => !!recipe);
}

/** A place in the graph: its wiring, its context and its current description. It holds no GL object. */
export abstract class BaseNode<Events = unknown> extends DisposableEmitter<Events> {
  /** @internal What feeds each input. */
  readonly inputs: (BaseNode | undefined)[];
  /** @internal Held weakly, so that a branch which leads nowhere is collected once its user lets go of it. */
  readonly readers = new IterableWeakSet<BaseNode>();
  /** @internal Those that lead to a sink, or have changed since the last plan. */
  readonly activeReaders = new Set<BaseNode>();
  /** @internal Missing when out of date, and then it is missing on every node below too. */
  description?: Description;
  /** The part of the description that this node contributes, once it has been asked for. */
  private own?: Recipe[];
  private ownContext?: Context;
  private feedContext?: Context;

  protected constructor(name: string, inputCount: number, context?: Context) {
    super(name);
    this.inputs = Array.from({ length: inputCount }, () => undefined);
    this.ownContext = context;
    context?.roots.add(this);
  }

  /** A source's own context. Other nodes have that of whatever feeds them, if anything does. */
  get context(): Context | undefined {
    return this.ownContext ?? this.feedContext;
  }

  /** Recomputes everything from here down. */
  invalidate(): void {
    const own = this.description ? this.ownRecipes() : [];
    if (!own.length) return this.invalidateStructure();
    for (const recipe of own) versionOf(recipe).touch();
    this.context?.renderer.schedule();
  }

  /** Disconnects the node and frees what it holds. Its neighbours live on. */
  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    for (const reader of this.readers) reader.disconnect(this);
    for (const input of this.inputs) if (input) this.disconnect(input);
    this.invalidateStructure();
    this.ownContext?.roots.delete(this);
    this.removeAllListeners();
  }

  /** @internal The node that takes connections made to this one. */
  get receiver(): BaseNode {
    return this;
  }

  /** @internal Whether it matters only to its readers, and to whoever holds it. */
  get isCollectable(): boolean {
    return false;
  }

  /** @internal Whether frames end here, so that an error above is worth reporting. */
  get isSink(): boolean {
    return false;
  }

  /** @internal Everything that was on the GPU is gone. */
  contextLost(): void {}

  /** @internal */
  contextRestored(): void {}

  /** @internal A layer of some scene has failed. */
  layerSkipped(): void {}

  /** @internal Must be free of side effects. */
  protected abstract describe(inputs: Inputs): Description;

  /** @internal Brings the descriptions of this node and those above it up to date. */
  resolve(): Description {
    if (this.description) return this.description;
    const outdated = (nodes: readonly (BaseNode | undefined)[]): BaseNode[] =>
      nodes.filter((node): node is BaseNode => !!node && !node.description);
    for (const node of postOrder<BaseNode>([this], ({ inputs }) => outdated(inputs))) {
      node.description = node.describeFrom(node.inputs.map((input) => input?.description));
    }
    return this.description!;
  }

  /** @internal The recipes that this node adds to those of its inputs. */
  ownRecipes(): Recipe[] {
    return (this.own ??= ownRecipes(rootsOf(this.resolve()), this.inputImages()));
  }

  /** @internal */
  describeFrom(above: readonly (Description | undefined)[]): Description {
    try {
      const description = this.describe(above.map((input) => input?.image));
      const error = description.image ? undefined : above.find((input) => input?.error)?.error;
      return error ? { ...description, error } : description;
    } catch (cause) {
      return { error: this.failure(cause) };
    }
  }

  /** @internal Call when the node's description no longer holds. */
  invalidateStructure(): void {
    const described = (nodes: Iterable<BaseNode>): BaseNode[] =>
      [...nodes].filter((node) => node.description);
    for (const node of postOrder(described([this]), ({ readers }) => described(readers))) {
      node.description = node.own = undefined;
      node.activate();
    }
    this.context?.renderer.replan();
  }

  /** @internal Call when settings have changed. It throws, changing nothing, if they do not suit the inputs. */
  protected updateParameters(): void {
    try {
      if (this.patchPlanned(this.inputImages())) return this.context?.renderer.schedule();
    } catch (cause) {
      throw this.failure(cause);
    }
    this.invalidateStructure();
  }

  /** @internal Gives the planned recipes their new uniforms, unless more than those has changed. */
  protected patchPlanned(inputs: Inputs): boolean {
    const [fresh, planned] = [this.describe(inputs), this.description];
    return !!planned?.image && !!fresh.image && patchUniforms(rootsOf(planned), rootsOf(fresh), inputs);
  }

  /** @internal Throws if the node cannot be fed from `context`. */
  protected checkContext(context: Context, source: BaseNode): void {
    if (this.context && this.context !== context) {
      throw new FramepipeError(
        'MIXED_CONTEXTS',
        `${source.name} and ${this.name} belong to different contexts. Pass the same { context } to every source.`,
      );
    }
  }

  /** @internal */
  connect(source: BaseNode, input = this.inputs.length === 1 ? 0 : this.inputs.indexOf(undefined)): void {
    this.checkUsable();
    if (!(Number.isInteger(input) && input in this.inputs)) throw this.noSuchInput(input);
    if (this.inputs[input] === source) return;
    this.checkFeed(source);
    source.readers.add(this);
    this.rewire(this.inputs[input], () => (this.inputs[input] = source));
    source.activeReaders.add(this);
    source.activate();
  }

  /** @internal Throws unless `source` may feed this node. */
  checkFeed(source: BaseNode): void {
    const { context, inputs } = source;
    const below =
      context || inputs.some(Boolean) ? postOrder<BaseNode>([this], (node) => node.readers) : [this];
    if (below.includes(source)) {
      throw new FramepipeError(
        'CYCLE',
        `Piping ${source.name} into ${this.name} would make a cycle. For feedback, go through a FrameHistory.`,
      );
    }
    if (context) for (const node of below.reverse()) node.checkContext(context, source);
  }

  /** @internal */
  disconnect(source: BaseNode): void {
    if (!this.inputs.includes(source)) return;
    this.rewire(source, () =>
      this.inputs.forEach((input, index) => input === source && (this.inputs[index] = undefined)),
    );
  }

  private rewire(replaced: BaseNode | undefined, change: () => void): void {
    this.invalidateStructure();
    change();
    if (replaced && !this.inputs.includes(replaced)) {
      replaced.readers.delete(this);
      replaced.activeReaders.delete(this);
    }
    const pending: BaseNode[] = [this];
    for (const node of pending) {
      const before = node.feedContext;
      node.feedContext = node.inputs.find((input) => input?.context)?.context;
      if (node.feedContext !== before) for (const reader of node.readers) pending.push(reader);
    }
    this.context?.renderer.replan();
  }

  /** Makes the node reachable from its sources again, for the next plan. */
  private activate(): void {
    const pending: BaseNode[] = [this];
    for (const node of pending) {
      for (const input of node.isCollectable ? node.inputs : []) {
        if (input && !input.activeReaders.has(node)) pending.push(input);
        input?.activeReaders.add(node);
      }
    }
  }

  private inputImages(): Inputs {
    return this.inputs.map((input) => input?.resolve().image);
  }

  private failure(cause: unknown): FramepipeError {
    return coded(cause, 'INVALID_FILTER', `The definition of ${this.name} threw. Fix it.`);
  }

  private noSuchInput(input: number): FramepipeError {
    const count = this.inputs.length;
    const problem = !count
      ? 'takes no input. Pipe from it instead'
      : input === -1
        ? `has no free input. Name the one to replace, from 0 to ${count - 1}`
        : `has no input ${show(input)}. Use 0 to ${count - 1}`;
    return argumentError(`${this.name} ${problem}.`);
  }
}

export function checkNode(node: unknown): asserts node is BaseNode {
  if (!(node instanceof BaseNode)) {
    throw argumentError(`${show(node)} is not a node. Pass a source or a filter.`);
  }
  node.checkUsable();
}
