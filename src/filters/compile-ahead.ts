import type { Params, ParamSpecs } from '../base/params.js';
import { postOrder } from '../base/traverse.js';
import {
  build,
  Filter,
  type BaseNode,
  type Description,
  type FilterFactory,
  type FilterOptions,
  type Inputs,
  type Plan,
  type Recipe,
  type Renderer,
} from '../core/index.js';

/** A function of its own, so that its closure does not keep the filter from being collected. */
function afterEachFlush(renderer: Renderer, filter: WeakRef<{ compileAhead(): void }>): void {
  const update = (): void => {
    if (filter.deref()) renderer.later(() => filter.deref()?.compileAhead());
    else renderer.updaters.delete(update);
  };
  renderer.updaters.add(update);
  // The flush under way is past its updaters.
  update();
}

/** A filter that each of `changes` would give other passes. After a frame, it starts compiling what its sinks would then need. */
class CompilingAhead<Specs extends ParamSpecs> extends Filter<Specs, never> {
  private compiledFor?: WeakRef<Plan>;
  private watched?: Renderer;

  constructor(
    { definition }: FilterFactory<Specs, never>,
    options: FilterOptions<Specs>,
    private readonly changes: readonly Partial<Params<Specs>>[],
  ) {
    super(definition, options);
  }

  protected override describe(inputs: Inputs): Description {
    const renderer = this.context?.renderer;
    if (renderer && renderer !== this.watched) afterEachFlush((this.watched = renderer), new WeakRef(this));
    return super.describe(inputs);
  }

  compileAhead(): void {
    const { context, definition, params } = this;
    if (!context?.gpu.device.alive) return;
    const { renderer, gpu, colorSpace, precision } = context;
    const current = renderer.plan();
    const input = this.inputs[0]?.description?.image;
    if (!input || !this.activeReaders.size || this.compiledFor?.deref() === current) return;
    this.compiledFor = new WeakRef(current);

    const tools = { colorSpace, precision, histories: { buffers: [], asked: 0, outputs: [] } };
    for (const change of this.changes) {
      const roots = this.outputsIf(
        build(definition, { ...params, ...change }, [input], tools, params.outputSize),
      );
      if (!roots.length) return;
      const { passes, options } = renderer.planFor(roots);
      for (const { draws } of passes.values()) for (const draw of draws) gpu.compile(draw, options);
    }
  }

  /** What the sinks below would draw if this filter were described so. */
  private outputsIf(changed: Description): Recipe[] {
    const then = new Map<BaseNode | undefined, Description>([[this, changed]]);
    for (const node of postOrder(this.activeReaders, ({ activeReaders }) => activeReaders).reverse())
      then.set(node, node.describeFrom(node.inputs.map((above) => then.get(above) ?? above?.description)));
    return [...then.values()].flatMap(({ outputs = [] }) => outputs.map(({ recipe }) => recipe));
  }
}

/** The same factory, for filters of one input that are ready for each of `changes`. */
export function compilingAhead<Specs extends ParamSpecs>(
  factory: FilterFactory<Specs, never>,
  ...changes: NoInfer<Partial<Params<Specs>>>[]
): FilterFactory<Specs, never> {
  const create = (options: FilterOptions<Specs> = {}): Filter<Specs, never> =>
    new CompilingAhead(factory, options, changes);
  return Object.assign(create, { definition: factory.definition });
}
