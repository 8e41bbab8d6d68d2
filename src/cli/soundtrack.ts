import type { Output } from 'mediabunny';
import type { Context } from '../core/index.js';
import { SoundRenderer } from '../media/sound/offline/sound-renderer.js';
import { portOf } from '../media/sound/sound-source.js';
import { settingsOf } from '../sinks/movie/options.js';
import { soundFormatFor } from '../sinks/movie/sound-codec.js';
import { SoundEncoder } from '../sinks/movie/sound-encoder.js';

/** A source's sound from its start, in a file whose picture does not come from a `MovieWriter`. */
export class Soundtrack {
  private constructor(
    private readonly renderer: SoundRenderer,
    private readonly encoder: SoundEncoder,
  ) {}

  /** Adds no track if the source has no sound. */
  static async addTo(
    output: Output,
    container: 'mp4' | 'webm',
    source: object,
    context: Context,
  ): Promise<Soundtrack | undefined> {
    const state = portOf(source)?.describe();
    if (!state || state.kind === 'live') return;
    const files = await context.adapters.loadMovieFiles!();
    const format = await soundFormatFor(settingsOf({ container }));
    const { sampleRate, numberOfChannels } = format;
    const renderer = new SoundRenderer(state, {
      sampleRate,
      numberOfChannels,
      pace: 'transcode',
      hasSoundtracks: true,
    });
    renderer.mark(0, state);
    return new Soundtrack(renderer, new SoundEncoder(output, format, files));
  }

  /** Writes on until it has passed `time`, but not past `end`. */
  async reach(time: number, end: number): Promise<void> {
    for (let block; this.renderer.time < time && (block = await this.renderer.next(end));)
      await this.encoder.add(block.channels);
  }

  async finish(end: number): Promise<void> {
    await this.reach(end, end);
    await this.encoder.flush();
  }

  async close(): Promise<void> {
    this.renderer.close();
    await this.encoder.cancel();
  }
}

/** Runs an output from its start to its end, and frees all that it holds if that fails. */
export async function complete(
  output: Output,
  sound: Soundtrack | undefined,
  duration: number,
  write: () => Promise<void>,
): Promise<void> {
  try {
    await output.start();
    await write();
    await sound?.finish(duration);
    await output.finalize();
  } finally {
    await Promise.allSettled([sound?.close(), output.state === 'started' && output.cancel()]);
  }
}
