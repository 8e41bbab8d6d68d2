import type { mat4 } from 'gl-matrix';
import type { FramepipeError } from '../base/errors.js';
import {
  checkPoint,
  isEmpty,
  sizeOf,
  wholeRect,
  type Point,
  type Rect,
  type Size,
} from '../base/geometry.js';
import {
  BaseNode,
  composite,
  createStage,
  stored,
  type Description,
  type GraphNode,
  type Inputs,
} from '../core/index.js';
import { animatorFor, type Animatable, type Animator } from '../base/keyframes.js';
import { defaultsOf, withChanges } from '../base/params.js';
import { depthDraws, hitModel, locateOnModel, modelOf } from './depth-draws.js';
import { flatDraws } from './flat-draws.js';
import { LAYER_PARAMS, liesInDepth, type LayerOptions, type LayerParams } from './layer-params.js';
import { cropped, type SceneDraw } from './layer-stage.js';
import { cropOf, hitFlat, locateFlat, placementOf, type Hit } from './placement.js';

/** A scene, as its layers see it. */
export interface LayerHost extends BaseNode {
  readonly frameSize: Size;
  readonly viewProjection: mat4;
  /** Call when a layer may have changed what it covers or where it comes. */
  rearrange(): void;
}

/**
 * One node's place in a scene, as `scene.add` gives it.
 *
 * @privateRemarks It is a node of its own between the two, so a change to it describes nothing else again. Its
 * image is the layer alone on an empty scene, and the scene takes the draws from that.
 */
export class SceneLayer extends BaseNode {
  /** @internal */
  animator?: Animator;
  private values: LayerParams;

  /** @internal */
  constructor(
    private readonly scene: LayerHost,
    readonly node: GraphNode,
    options: Animatable<LayerOptions>,
  ) {
    super('layer', 2);
    scene.checkFeed(node);
    this.values = this.checked(defaultsOf(LAYER_PARAMS), options);
    this.wire();
  }

  /** Frozen: change them with `set`. */
  get params(): LayerParams {
    return this.values;
  }

  /** Changes some settings, or throws and changes none. `undefined` restores a default. */
  set(changes: Animatable<LayerOptions>): this {
    this.checkUsable();
    const before = this.values;
    this.values = this.checked(before, changes);
    if (before.mask !== this.values.mask) this.wire();
    else this.update();
    return this;
  }

  /** Takes the layer out of its scene for good. Its node lives on. */
  remove(): void {
    this.dispose();
  }

  /**
   * From a point of the scene to the full-size pixels of the layer's node. A flat layer answers beyond its
   * edges too. Undefined if the node has no frame, or if the point misses a layer in depth.
   */
  toSource(point: Point): Point | undefined {
    const [crop, hit] = [this.crop(), this.hit(checkPoint(point))];
    if (!crop || !hit) return;
    const [u, v] = this.flipped(hit.uv);
    return [crop[0] + u * crop[2], crop[1] + v * crop[3]];
  }

  /** The reverse of `toSource`. */
  fromSource(point: Point): Point | undefined {
    const [x, y] = checkPoint(point);
    const { values, scene } = this;
    const crop = this.crop();
    if (!crop) return;
    const uv = this.flipped([(x - crop[0]) / crop[2], (y - crop[1]) / crop[3]]);
    if (liesInDepth(values)) return locateOnModel(modelOf(values, scene.viewProjection), scene.frameSize, uv);
    const placement = placementOf(values, sizeOf(crop));
    return placement && locateFlat(placement, uv);
  }

  /** @internal */
  hit(point: Point): Hit | undefined {
    const { values, scene } = this;
    const crop = this.crop();
    if (!crop) return;
    if (liesInDepth(values)) return hitModel(modelOf(values, scene.viewProjection), scene.frameSize, point);
    const placement = placementOf(values, sizeOf(crop));
    return placement && hitFlat(placement, values.cornerRadius, point);
  }

  /** @internal Call when the settings or the camera have changed. */
  update(): void {
    if (this.description) this.updateParameters();
    this.scene.rearrange();
  }

  /** @internal A fault above becomes a draw that fails, so the scene treats it like a shader that does not compile. */
  override describeFrom(above: readonly (Description | undefined)[]): Description {
    const description = super.describeFrom(above);
    return description.error ? this.describeDraws([this.failing(description.error)]) : description;
  }

  /** @internal */
  protected describe([source, mask]: Inputs): Description {
    const { values: params, scene } = this;
    if (!source || (params.mask && !mask)) return {};
    const crop = cropOf(params, source.fullSize);
    if (isEmpty(crop)) return this.describeDraws([]);
    const material = { params, image: cropped(source, crop), mask };
    if (liesInDepth(params))
      return this.describeDraws(depthDraws(material, modelOf(params, scene.viewProjection), scene.frameSize));
    const placement = placementOf(params, sizeOf(crop));
    return this.describeDraws(placement ? flatDraws(material, placement, scene.frameSize) : []);
  }

  private describeDraws(draws: readonly SceneDraw[]): Description {
    const size = this.scene.frameSize;
    const skippable = !this.values.required;
    const layers = draws.map((draw) => ({ ...draw, skippable }));
    return { image: composite({ name: this.name, size, fullSize: size, content: 'premultiplied', layers }) };
  }

  private failing(error: FramepipeError): SceneDraw {
    const fetch = (): never => {
      throw error;
    };
    const image = stored({
      name: this.node.name,
      size: [1, 1],
      content: 'premultiplied',
      provider: { fetch },
    });
    const at = wholeRect(this.scene.frameSize);
    return { stage: createStage({ name: this.name, inputs: { image } }), at, bounds: at };
  }

  private checked(current: LayerParams, changes: Animatable<LayerOptions>): LayerParams {
    this.animator ??= animatorFor(changes);
    const plain = this.animator?.evaluate('The layer', LAYER_PARAMS, changes, 'INVALID_ARGUMENT') ?? changes;
    const params = withChanges('The layer', LAYER_PARAMS, current, plain, 'INVALID_ARGUMENT');
    if (params.mask && params.mask !== current.mask) {
      params.mask.checkUsable();
      this.scene.checkFeed(params.mask);
    }
    this.animator?.follow(this, changes);
    return params;
  }

  private wire(): void {
    for (const input of this.inputs) if (input) this.disconnect(input);
    [this.node, this.values.mask].forEach(
      (node, input) => node && !node.disposed && this.connect(node, input),
    );
    this.invalidateStructure();
  }

  /** The part of the node's current frame that the layer takes. */
  private crop(): Rect | undefined {
    const image = this.inputs[0]?.resolve().image;
    const crop = image && cropOf(this.values, image.fullSize);
    return crop && !isEmpty(crop) ? crop : undefined;
  }

  private flipped([u, v]: Point): Point {
    return [this.values.flipX ? 1 - u : u, this.values.flipY ? 1 - v : v];
  }
}
