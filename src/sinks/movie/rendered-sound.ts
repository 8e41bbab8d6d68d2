import { SoundRenderer } from '../../media/sound/offline/sound-renderer.js';
import type { ClipState, MixState } from '../../media/sound/sound-state.js';
import type { SoundEncoder } from './sound-encoder.js';
import type { SoundLog } from './sound-log.js';
import type { SoundEdges, SoundTrack } from './sound-track.js';

/** Sound is made this many seconds behind the picture, since what a frame sounds like depends on the frames after it. */
const LAG_SECONDS = 0.5;

/** Sound that is made from a log of how its source stood at each frame, and encoded. */
export class RenderedSound implements SoundTrack {
  readonly lead: number;
  private readonly renderer: SoundRenderer;
  private writing = Promise.resolve();
  private isCancelled = false;

  constructor(
    private readonly log: SoundLog,
    first: ClipState | MixState,
    private readonly edges: SoundEdges,
    private readonly encoder: SoundEncoder,
  ) {
    const { sampleRate, numberOfChannels } = encoder.format;
    const { pace } = log;
    // A live mix is what plays, as it is through Web Audio.
    const hasSoundtracks = pace !== 'live' || first.kind === 'clip';
    this.lead = edges.lead;
    this.renderer = new SoundRenderer(
      first,
      { sampleRate, numberOfChannels, pace, hasSoundtracks },
      this.lead,
    );
  }

  get bytes(): number {
    return this.encoder.bytes;
  }

  keepUp(time: number): Promise<void> {
    return this.inTurn(async () => {
      while (this.renderer.time < time - LAG_SECONDS && (await this.writeBlock(Infinity)));
    });
  }

  async flush(end: number): Promise<void> {
    const { renderer, edges } = this;
    await this.inTurn(async () => {
      while (await this.writeBlock(end));
      const { remainder } = renderer;
      if (!remainder || !edges.runsOn(remainder.time)) return;
      for await (const planes of remainder.rest()) await this.encoder.add(planes);
    }).finally(() => this.encoder.flush());
  }

  async cancel(): Promise<void> {
    this.isCancelled = true;
    this.log.close();
    this.renderer.close();
    await this.encoder.cancel();
  }

  /** After a failure nothing more is written, since it would be out of step. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    return (this.writing = this.writing.then(() => {
      this.log.take((time, state) => this.renderer.mark(time, state));
      return work();
    }));
  }

  private async writeBlock(end: number): Promise<boolean> {
    const block = !this.isCancelled && (await this.renderer.next(end));
    if (block) await this.encoder.add(block.channels);
    return !!block;
  }
}
