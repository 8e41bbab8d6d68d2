import type { AnyCanvas } from '../../base/canvas.js';
import { sameNumbers, UNIT_RECT, type Rect } from '../../base/geometry.js';
import type { Context } from '../../core/index.js';
import type { LayerOptions } from '../../scene/layer-params.js';
import type { SceneLayer } from '../../scene/layer.js';
import { Scene } from '../../scene/scene.js';
import { Display } from '../../sinks/display/display.js';
import type { AlphaVideo } from '../alpha-video.js';
import type { AlphaFraming } from '../formats/metadata.js';

type Dimensions = Pick<Scene, 'width' | 'height'>;

/** How a gift sits in its area, which is in shares of the stage. */
export interface Placing extends AlphaFraming {
  readonly area: Rect;
}

/** Where gifts are shown. Later ones lie in front. */
export interface GiftStage {
  show(video: AlphaVideo, placing: Placing): void;
  hide(video: AlphaVideo): void;
  dispose(): void;
}

/** Each gift is a layer whose box is its area of the scene. */
export class SceneStage implements GiftStage {
  private readonly layers = new Map<AlphaVideo, { layer: SceneLayer; area: Rect }>();

  constructor(private readonly scene: Scene) {
    scene.on('resize', this.follow);
  }

  show(video: AlphaVideo, { area, ...framing }: Placing): void {
    this.layers.set(video, {
      layer: this.scene.add(video, { ...boxOf(area, this.scene), ...framing }),
      area,
    });
  }

  hide(video: AlphaVideo): void {
    this.layers.get(video)?.layer.remove();
    this.layers.delete(video);
  }

  dispose(): void {
    this.scene.off('resize', this.follow);
  }

  private readonly follow = (size: Dimensions): void =>
    this.layers.forEach(({ layer, area }) => layer.set(boxOf(area, size)));
}

function boxOf([x, y, across, down]: Rect, { width, height }: Dimensions): LayerOptions {
  return { x: x * width, y: y * height, width: across * width, height: down * height };
}

/** One gift goes straight to the display, in one draw. Only lanes, and several at once, need a scene. */
export class CanvasStage implements GiftStage {
  private readonly display: Display;
  private readonly scene: Scene;
  private readonly crowd: SceneStage;
  private readonly shown = new Map<AlphaVideo, Placing>();

  constructor(canvas: AnyCanvas, context: Context) {
    this.scene = new Scene({ context, width: 1, height: 1 });
    this.crowd = new SceneStage(this.scene);
    // The display resizes the canvas as it draws.
    this.display = new Display(canvas).on('frame', () => this.fitScene());
  }

  show(video: AlphaVideo, placing: Placing): void {
    this.shown.set(video, placing);
    this.crowd.show(video, placing);
    this.rewire();
  }

  hide(video: AlphaVideo): void {
    if (!this.shown.delete(video)) return;
    this.crowd.hide(video);
    this.rewire();
  }

  dispose(): void {
    this.display.dispose();
    this.scene.dispose();
  }

  private rewire(): void {
    const [only, another] = [...this.shown].filter(([video]) => !video.disposed);
    if (!only) return void this.display.clear();
    const [video, { area, ...framing }] = only;
    this.fitScene();
    if (another || !sameNumbers(area, UNIT_RECT)) this.scene.addTarget(this.display.set({ fit: 'fill' }));
    else video.addTarget(this.display.set(framing));
  }

  private fitScene(): void {
    const { width, height } = this.display.canvas;
    const differs = width !== this.scene.width || height !== this.scene.height;
    if (differs && width && height) this.scene.set({ width, height });
  }
}
