import type { mat4 } from 'gl-matrix';
import { FramepipeError } from '../base/errors.js';
import { checkPoint, premultiply, sameNumbers, type Color, type Point, type Size } from '../base/geometry.js';
import {
  checkNode,
  composite,
  pairwise,
  Source,
  versionOf,
  type BaseNode,
  type Composite,
  type Description,
  type GraphNode,
  type Inputs,
  type SourceOptions,
} from '../core/index.js';
import type { Animatable } from '../base/keyframes.js';
import { checkOptions, withChanges, type Params, type ParamSpecs } from '../base/params.js';
import { enablePartialRedraw } from '../redraw/index.js';
import { arrange } from './arrange.js';
import { checkCamera, viewProjectionOf, type SceneCamera } from './camera.js';
import { liesInDepth, type LayerOptions } from './layer-params.js';
import type { SceneDraw } from './layer-stage.js';
import { SceneLayer } from './layer.js';
import { SIDE, sizeFrom } from './specs.js';

const MAX_LAYERS = 10_000;

const PARAMS = {
  width: SIDE,
  height: SIDE,
  background: { type: 'color', default: [0, 0, 0, 0] },
  camera: { type: 'custom', default: {}, expected: 'an object', check: checkCamera },
} as const satisfies ParamSpecs;

/** For a {@link Scene} and its `set`. */
export interface SceneOptions extends SourceOptions {
  width: number;
  height: number;
  /** Default transparent. */
  background?: Color;
  /** Looks at the layers that lie in depth. */
  camera?: SceneCamera;
}

/** A node that draws any number of others, as layers. */
export class Scene extends Source {
  /** @internal */
  static readonly presetKind = 'Scene';
  /** @internal */
  frameSize: Size;
  /** @internal */
  viewProjection: mat4;
  private values: Params<typeof PARAMS>;

  constructor(options: SceneOptions) {
    const { context, ...rest } = Object(options) as SceneOptions;
    const values = checkOptions('Scene', PARAMS, rest);
    const size = sizeFrom('Scene', values);
    const viewProjection = viewProjectionOf(values.camera, size);
    super('Scene', { context });
    enablePartialRedraw();
    this.values = values;
    this.frameSize = size;
    this.viewProjection = viewProjection;
    this.resize(size);
  }

  /** Frozen: change them with `set`. */
  get params(): Params<typeof PARAMS> {
    return this.values;
  }

  /** From back to front. */
  get layers(): SceneLayer[] {
    return [...this.added].sort((a, b) => a.params.order - b.params.order);
  }

  /** Puts a node in front of the layers so far. One node may be any number of layers, in any number of scenes. */
  add(node: GraphNode, options: Animatable<LayerOptions> = {}): SceneLayer {
    this.checkUsable();
    checkNode(node);
    if (this.inputs.length >= MAX_LAYERS)
      throw new FramepipeError(
        'TOO_LARGE',
        `The scene has ${MAX_LAYERS} layers already. Remove some, or nest scenes.`,
      );
    const layer = new SceneLayer(this, node, options);
    super.connect(layer, this.inputs.push(undefined) - 1);
    return layer;
  }

  /** Changes some settings, or throws and changes none. A camera replaces the last one whole. */
  set(changes: Partial<Omit<SceneOptions, 'context'>>): this {
    this.checkUsable();
    const values = withChanges('Scene', PARAMS, this.values, changes, 'INVALID_ARGUMENT');
    const size = sizeFrom('Scene', values);
    const resized = !sameNumbers(size, this.frameSize);
    this.viewProjection = viewProjectionOf(values.camera, size);
    this.frameSize = size;
    this.values = values;
    for (const layer of this.added) if (resized || liesInDepth(layer.params)) layer.update();
    if (resized) this.invalidateStructure();
    this.rearrange();
    this.resize(size);
    return this;
  }

  /** The frontmost visible layer whose outline holds a point of the scene, whatever its alpha there. */
  layerAt(point: Point): SceneLayer | undefined {
    if (!checkPoint(point).every((at, axis) => at >= 0 && at <= this.frameSize[axis]!)) return;
    const layers = this.layers.filter(({ params }) => params.visible);
    const depthPlace = layers.findIndex(({ params }) => liesInDepth(params));
    const hits = layers.flatMap((layer, index) => {
      const hit = layer.hit(point);
      return hit?.inside ? [{ layer, place: liesInDepth(layer.params) ? depthPlace : index, ...hit }] : [];
    });
    return hits.sort((a, b) => a.place - b.place || b.depth - a.depth).at(-1)?.layer;
  }

  override invalidate(): void {
    if (this.description?.image) versionOf(this.description.image).touch();
    this.context.renderer.schedule();
  }

  override dispose(): void {
    for (const layer of [...this.added].reverse()) layer.dispose();
    this.context.renderer.updaters.delete(this.refresh);
    super.dispose();
  }

  /** @internal Piping a node in adds it as a layer. */
  override connect(source: BaseNode): void {
    this.add(source as GraphNode);
  }

  /** @internal */
  override disconnect(source: BaseNode): void {
    const index = this.inputs.indexOf(source);
    if (index < 0) return this.added.filter(({ node }) => node === source).forEach((layer) => layer.remove());
    super.disconnect(source);
    this.inputs.splice(index, 1);
  }

  /** @internal */
  override layerSkipped(): void {
    this.rearrange();
  }

  /** @internal However many layers change, they are arranged once, before the next flush. */
  rearrange(): void {
    this.context.renderer.updaters.add(this.refresh);
    this.context.renderer.schedule();
  }

  /** @internal */
  protected describe(images: Inputs): Description {
    const shown = this.added
      .map(({ params }, index) => ({
        params,
        image: images[index] as Composite | undefined,
      }))
      .filter(({ params }) => params.visible && (params.opacity || typeof params.blendMode === 'object'))
      .sort((a, b) => a.params.order - b.params.order);
    if (shown.some(({ params, image }) => params.required && !image)) return {};

    const size = this.frameSize;
    const { draws, covered } = arrange(
      shown.map(({ image }) => (image?.layers ?? []) as SceneDraw[]),
      size,
      this.context.gpu.skippedLayers,
    );
    const background = premultiply(this.values.background);
    const mayErase = shown.some(({ params }) => typeof params.blendMode === 'object');
    const content = (covered || background[3] === 1) && !mayErase ? 'opaque' : 'premultiplied';
    return {
      image: composite({
        name: this.name,
        size,
        fullSize: size,
        content,
        background,
        covered,
        layers: draws,
      }),
    };
  }

  private get added(): SceneLayer[] {
    return this.inputs as SceneLayer[];
  }

  /** Layers patch their own draws, so the plan holds as long as the same ones come in the same order. */
  private readonly refresh = (): void => {
    this.context.renderer.updaters.delete(this.refresh);
    if (!this.description) return;
    const planned = this.description.image as Composite | undefined;
    const fresh = this.describe(this.added.map((layer) => layer.resolve().image)).image as
      Composite | undefined;
    const holds =
      planned &&
      planned.content === fresh?.content &&
      planned.covered === fresh.covered &&
      sameNumbers(planned.background, fresh.background) &&
      pairwise(planned.layers, fresh.layers, Object.is);
    if (!holds) this.invalidateStructure();
  };
}
