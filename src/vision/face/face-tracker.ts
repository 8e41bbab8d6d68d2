import { followTime, unfollowTime, type TimeFollower } from '../../animation/followers.js';
import { checkOptions, type Params } from '../../base/params.js';
import { stored, Version, type Description, type GraphNode, type TextureProvider } from '../../core/index.js';
import { ModelRunner, RUN_OPTIONS, type RunOptions, type SmallFrame } from '../model-runner.js';
import type { VisionModel } from '../model.js';
import { isRead } from '../wiring.js';
import { FaceFollower } from './face-follower.js';
import { checkLandmarks, type FaceLandmarks } from './face-model.js';
import { NO_FACES, texelsOf, type Face } from './faces-image.js';
import { LANDMARK_COUNT } from './landmarks.js';

/** How long an answer waits for the next frame to show it, before the last frame is drawn again. */
const NEXT_FRAME_MS = 100;

/** The faces in a node's frames. Pipe it into input 1 of `beauty` or `faceSticker`. */
export class FaceTracker extends ModelRunner<FaceLandmarks> {
  private readonly follower = new FaceFollower();
  private readonly version = new Version();
  private readonly clock: TimeFollower = {
    node: this,
    showAt: (_, times) => this.showAt(times.ofFrame(this) ?? 0),
  };
  private shown: readonly Face[] = [];
  private shownAt = NaN;
  private redraw?: ReturnType<typeof setTimeout>;

  /** @internal */
  constructor(node: GraphNode, model: VisionModel<FaceLandmarks>, settings: Params<typeof RUN_OPTIONS>) {
    super('trackFaces', node, model, settings);
    followTime(this.clock);
  }

  /** As the filters last saw them. */
  get faces(): readonly Face[] {
    return this.shown;
  }

  override dispose(): void {
    super.dispose();
    unfollowTime(this.clock);
    clearTimeout(this.redraw);
  }

  /** @internal */
  protected override get isNeeded(): boolean {
    return isRead(this);
  }

  /** @internal */
  protected override accept(result: FaceLandmarks, { time }: SmallFrame): void {
    this.follower.see(checkLandmarks(this.name, result), time);
    this.shownAt = NaN;
    clearTimeout(this.redraw);
    this.redraw = setTimeout(() => this.context.renderer.schedule(), NEXT_FRAME_MS);
  }

  /** @internal */
  protected override forget(): void {
    this.follower.forget();
    this.show([]);
  }

  /** @internal */
  protected override describeOwn(): Description {
    if (!this.shown.length) return { image: NO_FACES };
    const size = [LANDMARK_COUNT, this.shown.length] as const;
    const provider: TextureProvider = {
      version: this.version,
      origin: this,
      unowned: true,
      fetch: (_, cache) => cache.upload(size, 'rgba32f', { data: texelsOf(this.shown, size[1]) }),
    };
    return { image: stored({ name: 'faces', size, content: 'data', provider }) };
  }

  private showAt(time: number): void {
    if (time === this.shownAt) return;
    this.shownAt = time;
    clearTimeout(this.redraw);
    this.show(this.follower.advanceTo(time));
  }

  private show(faces: readonly Face[]): void {
    const before = this.shown.length;
    this.shown = faces;
    if (faces.length !== before) this.invalidateStructure();
    if (faces.length) this.version.touch();
  }
}

/** Finds and follows the faces in a node's frames, without holding those up. The model rests while nothing uses them. */
export function trackFaces(
  node: GraphNode,
  model: VisionModel<FaceLandmarks>,
  options: RunOptions = {},
): FaceTracker {
  return new FaceTracker(node, model, checkOptions('trackFaces', RUN_OPTIONS, options));
}
