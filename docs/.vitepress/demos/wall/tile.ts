import { Display, LiveStream, type Context, type LiveState } from 'framepipe';
import { pixellatePosition } from 'framepipe/filters';
import { reactive, shallowRef, watch } from 'vue';
import { SampleCamera } from './sample-camera.js';

/** One stream of the wall, on its part of the canvas. */
export class Tile {
  readonly stream = shallowRef<LiveStream>();
  readonly state = shallowRef<LiveState>('connecting');
  readonly settings = reactive({ zoom: 1, isMasked: false, isHeard: false, isCut: false });
  readonly failure = shallowRef<string>();
  readonly mask = pixellatePosition({ bypass: true, radius: 0.15, fractionalWidthOfAPixel: 0.03 });
  private readonly display: Display;
  private readonly closing = new AbortController();

  constructor(
    readonly name: string,
    readonly input: SampleCamera | string,
    canvas: HTMLCanvasElement,
    context: Context,
  ) {
    this.display = new Display(canvas, { background: [0, 0, 0] });
    watch(this.settings, () => this.applySettings());
    this.open(context).catch((error: unknown) => this.fail(error as Error));
  }

  /** With no part of the canvas it has no display, and so it is not decoded. */
  place(viewport?: readonly [number, number, number, number]): void {
    if (viewport) this.mask.pipe(this.display.set({ viewport }));
    else this.display.clear();
  }

  dispose(): void {
    this.closing.abort();
    this.display.clear();
    for (const node of [this.display, this.mask, this.stream.value]) node?.dispose();
  }

  private async open(context: Context): Promise<void> {
    const { input, closing } = this;
    // A URL is opened again after `stallTimeout`, but a stream of bytes would be given up.
    const [source, patience] = input instanceof SampleCamera ? [input.bytes, { stallTimeout: 1e6 }] : [input];
    const stream = await LiveStream.open(source, {
      context,
      muted: true,
      signal: closing.signal,
      ...patience,
    });
    stream.on('state', (state) => (this.state.value = state)).on('error', (error) => this.fail(error));
    stream.on('playing', () => (this.failure.value = undefined)).pipe(this.mask);
    this.stream.value = stream;
    this.state.value = stream.state;
  }

  private applySettings(): void {
    const { zoom, isMasked, isHeard, isCut } = this.settings;
    this.display.set({ zoom });
    this.mask.set({ bypass: !isMasked });
    if (this.stream.value) this.stream.value.muted = !isHeard;
    if (this.input instanceof SampleCamera) this.input.isPlugged = !isCut;
  }

  private fail({ message }: Error): void {
    this.failure.value = message;
    if (!this.stream.value) this.state.value = 'ended';
  }
}
