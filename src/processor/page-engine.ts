import { createCanvas2D, type AnyCanvas } from '../base/canvas.js';
import { argumentError } from '../base/errors.js';
import { GraphNode, type Description, type Framebuffer, type Inputs } from '../core/index.js';
import { ElementImporter } from '../media/frames/element-importer.js';
import { inFrame } from '../readback/framing.js';
import { CanvasOutlet } from '../sinks/frames/canvas-outlet.js';
import { createTrackWriter } from '../sinks/stream/track-writer.js';
import { framesOf } from '../sources/camera/track-frames.js';
import type { EffectGraph, Inflow, ProcessorStats } from './effect-graph.js';
import type { Engine } from './engine.js';

/** What Twilio hands a processor. */
export type InputFrame = AnyCanvas | HTMLVideoElement | VideoFrame;

/** Paints every frame onto a canvas whose size is its owner's to set, hidden or not. */
class CanvasSink extends GraphNode {
  private readonly outlet = new CanvasOutlet(createCanvas2D([1, 1], { alpha: false }).canvas);

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly onFrame: () => void,
  ) {
    super('TrackProcessor', 1);
  }

  override get isSink(): boolean {
    return true;
  }

  protected describe([image]: Inputs): Description {
    if (!image) return {};
    const framing = { size: undefined, fit: 'contain', background: [0, 0, 0, 1] } as const;
    const recipe = inFrame(this.context!, image, framing);
    return {
      outputs: [{ kind: 'target', recipe, everyFrame: true, receive: (picture) => this.paint(picture) }],
    };
  }

  private paint(picture: Framebuffer): void {
    const { canvas, outlet, context } = this;
    if (!context?.gpu.device.alive) return;
    outlet.paint(context, picture);
    const painter = canvas.getContext('2d');
    if (painter) painter.drawImage(outlet.canvas, 0, 0, canvas.width, canvas.height);
    else this.transfer();
    this.onFrame();
  }

  private transfer(): void {
    const renderer = this.canvas.getContext('bitmaprenderer');
    const { canvas } = this.outlet;
    if (!renderer || !('transferToImageBitmap' in canvas))
      throw argumentError("A processor cannot draw on this canvas. Use outputFrameBufferContextType: '2d'.");
    renderer.transferFromImageBitmap(canvas.transferToImageBitmap());
  }
}

export class PageEngine<Effect> implements Engine<Effect> {
  private output?: MediaStreamTrack;
  private twilio?: { readonly canvas: HTMLCanvasElement; readonly inflow: Inflow };
  private elements?: ElementImporter;

  constructor(private readonly graph: EffectGraph<Effect>) {}

  setEffect(effect: Effect): Promise<void> {
    return this.graph.setEffect(effect);
  }

  preload(): Promise<void> {
    return this.graph.preload();
  }

  process(track: MediaStreamTrack): MediaStreamTrack {
    if (!this.output) {
      const writer = createTrackWriter(false);
      this.graph.writeTo(writer);
      [this.output, this.twilio] = [writer.track, undefined];
    }
    this.graph.read((signal) => framesOf(track, this.graph.uploading, signal));
    return this.output;
  }

  processFrame(frame: InputFrame, canvas: HTMLCanvasElement): Promise<void> {
    const { graph } = this;
    // Twilio makes a new canvas whenever it restarts the camera.
    if (this.twilio?.canvas !== canvas) {
      graph.sendTo(new CanvasSink(canvas, () => graph.countOut()));
      [this.output, this.twilio] = [undefined, { canvas, inflow: graph.changeCamera() }];
    }
    const { inflow } = this.twilio;
    return graph.draw(() => {
      if (!(frame instanceof HTMLVideoElement)) inflow.push(frame);
      else if (frame.videoWidth)
        inflow.show((this.elements ??= new ElementImporter(graph.uploading.target)).take(frame));
    });
  }

  stats(): Promise<ProcessorStats> {
    return Promise.resolve(this.graph.stats('page'));
  }

  dispose(): void {
    this.graph.dispose();
  }
}
