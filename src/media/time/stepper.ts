import { contextLostError } from '../../base/errors.js';
import { slowCall } from '../../base/params.js';
import type { FramePosition, FramesOptions } from './playable.js';
import { RANGE } from './playback-settings.js';
import type { HeldFrame, Transport } from './transport.js';

export interface StepperHost {
  readonly node: { readonly duration: number; checkUsable(): void };
  /** When the frame that is on show at `time` begins. */
  startOf(time: number): number;
  canDraw(): boolean;
  /** Has writers and streams see the frame on show. */
  deliver(): void;
}

/** The `frames()` of a movie or a timeline. */
export class Stepper {
  private running = 0;

  constructor(
    private readonly transport: Pick<Transport<HeldFrame>, 'frames'>,
    private readonly host: StepperHost,
  ) {}

  get isRunning(): boolean {
    return this.running > 0;
  }

  async *frames(given: FramesOptions): AsyncGenerator<FramePosition, void> {
    const { exclusive, ...options } = given;
    const { host, transport } = this;
    host.node.checkUsable();
    const { from, to } = await slowCall('frames', RANGE, options, (range) => Promise.resolve(range));
    if (from >= Math.min(to, host.node.duration)) return;
    const first = host.startOf(from);
    this.running++;
    try {
      for await (const position of transport.frames(first, to, options.signal, exclusive)) {
        if (!host.canDraw()) throw contextLostError();
        yield position;
        host.node.checkUsable();
        // Only now, so that writers see what the loop's body set for this frame.
        host.deliver();
      }
    } finally {
      this.running--;
    }
  }
}
