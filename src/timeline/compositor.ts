import { pinTime } from '../animation/node-time.js';
import { sameNumbers, type Color, type Size } from '../base/geometry.js';
import type { Animatable } from '../base/keyframes.js';
import type { BaseNode, Context, GraphNode } from '../core/index.js';
import { originals, type Original } from '../readback/originals.js';
import { LAYER_PARAMS, type LayerOptions } from '../scene/layer-params.js';
import type { SceneLayer } from '../scene/layer.js';
import { Scene } from '../scene/scene.js';
import { Transition } from '../scene/transition.js';
import { numberAt, type ClipTransition } from './clip-options.js';
import type { Clip } from './clip.js';
import { fadeOf, isPlaced, keyframeTimeOf, kindOf, nodesAbove, type Cut } from './cut.js';
import { Flattened } from './flattened.js';
import type { Moment, Shot } from './moment.js';

/** Captions lie this far down the frame. */
const CAPTIONS_ALIGN = [0.5, 0.94] as const;

/** What a layer of the frame's own size may set, and still show its picture as it is. */
const HARMLESS = ['width', 'height', 'fit', 'align', 'order', 'required'];

interface Placed {
  readonly layer: SceneLayer;
  cut: Cut;
}

/** Keeps a scene with a layer for each clip on show, and a `Transition` for each that is coming in. */
export class Compositor {
  readonly output = new Flattened();
  private readonly scene: Scene;
  private readonly placed = new Map<Clip, Placed>();
  private readonly transitions = new Map<Clip, Transition>();
  /** All that was made for the present shots. */
  private parts: BaseNode[] = [];
  private structure: unknown[] = [];

  constructor(
    private readonly context: Context,
    private size: Size,
    background: Color,
  ) {
    this.scene = new Scene({ context, width: size[0], height: size[1], background });
    this.scene.addTarget(this.output);
  }

  set(size: Size, background: Color): void {
    this.scene.set({ width: size[0], height: size[1], background });
    if (!sameNumbers(size, this.size)) this.clear();
    this.size = size;
  }

  /** `duration` is the timeline's. Within a run of frames that show the same clips, only uniforms change. */
  show({ time, shots }: Moment, duration: number): void {
    const structure = shots.flatMap(structureOf);
    if (
      structure.length !== this.structure.length ||
      structure.some((each, index) => each !== this.structure[index])
    ) {
      const stills = nodesAbove([...this.placed.keys()].map(({ source }) => source)).filter(isStill);
      this.clear();
      for (const shot of shots) this.place(shot, this.scene, time, duration);
      this.structure = structure;
      const kept = new Set(nodesAbove([...this.placed.keys()].map(({ source }) => source)));
      // They upload themselves again when they are next drawn.
      for (const still of stills) if (!kept.has(still)) still.contextLost();
    }
    for (const shot of shots) this.update(shot, time, duration);
  }

  /** The planes of the frontmost layer, if it is a decoder's frame that fills the picture unchanged. */
  readonly original = (): Original | undefined => {
    const front = this.scene.layers.filter(({ params }) => params.visible && params.opacity).at(-1);
    const image = front?.node.resolve().image;
    if (!front || !image || !sameNumbers(image.fullSize, this.size)) return;
    const { width = this.size[0], height = this.size[1] } = front.params;
    const isUntouched = Object.entries(LAYER_PARAMS).every(
      ([name, spec]) => HARMLESS.includes(name) || front.params[name as keyof LayerOptions] === spec.default,
    );
    return isUntouched && sameNumbers([width, height], this.size) ? originals.get(image)?.() : undefined;
  };

  clear(): void {
    for (const part of this.parts.splice(0).reverse()) part.dispose();
    this.placed.clear();
    this.transitions.clear();
    this.structure = [];
  }

  dispose(): void {
    this.clear();
    this.output.dispose();
    this.scene.dispose();
  }

  private own<Part extends BaseNode>(part: Part): Part {
    this.parts.push(part);
    return part;
  }

  private place({ clip, transition }: Shot, scene: Scene, time: number, duration: number): void {
    const { cut } = clip;
    if (!transition) {
      const options = { ...this.layerOptionsOf(cut), opacity: opacityOf(cut, time, duration) };
      return void this.placed.set(clip, {
        cut,
        layer: this.own(scene.add(cut.source as GraphNode, options)),
      });
    }
    const frame = { context: this.context, width: this.size[0], height: this.size[1] };
    const [from, to] = [this.own(new Scene(frame)), this.own(new Scene(frame))];
    if (transition.from) this.place(transition.from, from, time, duration);
    this.place({ clip }, to, time, duration);
    const switcher = from.pipe(this.own(new Flattened())).pipe(this.own(new Transition(frame)));
    const { transition: options, blendMode, order } = cut.options;
    switcher
      .switchTo(to.pipe(this.own(new Flattened())), { ...(options as ClipTransition), clock: 'manual' })
      .catch((error: Parameters<Context['report']>[0]) => this.context.report(error));
    this.transitions.set(clip, switcher);
    this.own(scene.add(switcher, { blendMode, order, required: true }));
  }

  private update({ clip, transition }: Shot, time: number, duration: number): void {
    const { cut } = clip;
    const placed = this.placed.get(clip)!;
    const { layer } = placed;
    const opacity = opacityOf(cut, time, duration);
    if (placed.cut !== cut) layer.set({ ...this.layerOptionsOf((placed.cut = cut)), opacity });
    else if (layer.params.opacity !== opacity) layer.set({ opacity });
    pinTime(layer, keyframeTimeOf(cut, time));
    if (!transition) return;
    const switcher = this.transitions.get(clip)!;
    switcher.progress = transition.progress;
    pinTime(switcher, time - cut.at);
    if (transition.from) this.update(transition.from, time, duration);
  }

  /** Every option is named, so that one which is no longer set goes back to its default. */
  private layerOptionsOf(cut: Cut): Animatable<LayerOptions> {
    const kind = kindOf(cut);
    const [width, height] = this.size;
    const framing: LayerOptions = {
      width,
      height,
      fit: kind === 'picture' ? 'contain' : 'scale-down',
      align: kind === 'Captions' ? CAPTIONS_ALIGN : undefined,
    };
    // An export must fail rather than leave a clip out.
    const defaults: LayerOptions = { ...(!isPlaced(cut) && framing), required: !!cut.players.length };
    const names = Object.keys(LAYER_PARAMS) as (keyof LayerOptions)[];
    return Object.fromEntries(names.map((name) => [name, cut.options[name] ?? defaults[name]]));
  }
}

function isStill({ name }: BaseNode): boolean {
  return name === 'Picture' || name === 'TextSource' || name === 'Captions';
}

function opacityOf(cut: Cut, time: number, duration: number): number {
  const opacity = numberAt(cut.options.opacity ?? 1, keyframeTimeOf(cut, time), LAYER_PARAMS.opacity);
  return opacity * fadeOf(cut, time, duration);
}

/** What a shot's nodes depend on. */
function structureOf({ clip, transition }: Shot): unknown[] {
  if (!transition) return [clip];
  return [clip, clip.cut, ...(transition.from ? structureOf(transition.from) : [undefined])];
}
