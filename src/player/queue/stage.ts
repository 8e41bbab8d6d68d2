import type { AnyCanvas } from '../../base/canvas.js';
import type { Context } from '../../core/index.js';
import type { SceneLayer } from '../../scene/layer.js';
import { Scene } from '../../scene/scene.js';
import { Display } from '../../sinks/display/display.js';
import type { AlphaVideo } from '../alpha-video.js';
import type { AlphaFraming } from '../formats/metadata.js';

/** Where gifts are shown. Later ones lie in front. */
export interface GiftStage {
  show(video: AlphaVideo, framing: AlphaFraming): void;
  hide(video: AlphaVideo): void;
  dispose(): void;
}

/** Each gift is a layer whose box is the whole scene. */
export class SceneStage implements GiftStage {
  private readonly layers = new Map<AlphaVideo, SceneLayer>();

  constructor(private readonly scene: Scene) {
    scene.on('resize', this.follow);
  }

  show(video: AlphaVideo, framing: AlphaFraming): void {
    const { width, height } = this.scene;
    this.layers.set(video, this.scene.add(video, { width, height, ...framing }));
  }

  hide(video: AlphaVideo): void {
    this.layers.get(video)?.remove();
    this.layers.delete(video);
  }

  dispose(): void {
    this.scene.off('resize', this.follow);
  }

  private readonly follow = (size: { width: number; height: number }): void =>
    this.layers.forEach((layer) => layer.set(size));
}

/** One gift goes straight to the display, in one draw. Only several at once need a scene. */
export class CanvasStage implements GiftStage {
  private readonly display: Display;
  private readonly scene: Scene;
  private readonly crowd: SceneStage;
  private readonly shown = new Map<AlphaVideo, AlphaFraming>();

  constructor(canvas: AnyCanvas, context: Context) {
    this.scene = new Scene({ context, width: 1, height: 1 });
    this.crowd = new SceneStage(this.scene);
    // The display resizes the canvas as it draws.
    this.display = new Display(canvas).on('frame', () => this.fitScene());
  }

  show(video: AlphaVideo, framing: AlphaFraming): void {
    this.shown.set(video, framing);
    this.crowd.show(video, framing);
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
    const [node, framing] = another ? [this.scene, { fit: 'fill' } as const] : only;
    this.fitScene();
    node.addTarget(this.display.set(framing));
  }

  private fitScene(): void {
    const { width, height } = this.display.canvas;
    const differs = width !== this.scene.width || height !== this.scene.height;
    if (differs && width && height) this.scene.set({ width, height });
  }
}
