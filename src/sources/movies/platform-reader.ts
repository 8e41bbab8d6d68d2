import { VideoSampleSink, type VideoSample } from 'mediabunny';
import { drawableInit, hasYuvPlanes } from '../frames/drawables.js';
import type { DecodedFrame } from '../frames/frame-feed.js';
import type { PixelFormat } from '../frames/pixel-formats.js';
import type { MovieFile } from './movie-file.js';
import type { FrameReader, MovieFrame } from './movie-frame.js';

/** How many good frames a decoder may hold, unseen, when it meets a bad one. */
const HELD_FRAMES = 16;

/** Decodes with WebCodecs, or in Node with the codecs that mediabunny was given. */
export class PlatformReader implements FrameReader {
  private readonly sink: VideoSampleSink;
  private readonly spareBuffers: Uint8Array[] = [];

  constructor(
    private readonly file: MovieFile,
    private readonly wholeFrames: boolean,
  ) {
    this.sink = new VideoSampleSink(file.video);
  }

  async *frames(from: number): AsyncGenerator<MovieFrame, void> {
    const { start, timeline } = this.file;
    let next = from;
    try {
      for await (const sample of this.sink.samples(start + from + 1e-7)) {
        const frame = await this.prepare(sample);
        next = frame.end;
        yield frame;
      }
    } catch (error) {
      // A failure also discards the frames that were decoded ahead. Fetch those one by one.
      for (let count = 0; count < HELD_FRAMES && next < timeline.duration; count++) {
        const sample = await this.sink.getSample(start + next + 1e-7).catch(() => null);
        const frame = sample && (await this.prepare(sample));
        if (!frame || frame.end <= next) {
          frame?.close();
          break;
        }
        next = frame.end;
        yield frame;
      }
      throw error;
    }
  }

  private async prepare(sample: VideoSample): Promise<MovieFrame> {
    const { start, timeline } = this.file;
    try {
      const span = timeline.spanOf(sample.timestamp - start, sample.duration);
      const browserConverts = 'VideoFrame' in globalThis && (this.wholeFrames || !hasYuvPlanes(sample));
      return { ...span, ...(browserConverts ? this.whole(sample) : await this.planesOf(sample)) };
    } finally {
      sample.close();
    }
  }

  private whole(sample: VideoSample): DecodedFrame {
    const frame = sample.toVideoFrame();
    return { init: drawableInit(frame, this.file.upright), pixels: frame, close: () => frame.close() };
  }

  private async planesOf(sample: VideoSample): Promise<DecodedFrame> {
    const options = sample.format ? undefined : ({ format: 'RGBA' } as const);
    const length = sample.allocationSize(options);
    const spare = this.spareBuffers.pop();
    const pixels = spare?.length === length ? spare : new Uint8Array(length);
    const init = {
      ...this.file.upright,
      format: (sample.format ?? 'RGBA') as PixelFormat,
      codedWidth: sample.visibleRect.width,
      codedHeight: sample.visibleRect.height,
      layout: await sample.copyTo(pixels, options),
    };
    return { init, pixels, close: () => void this.spareBuffers.push(pixels) };
  }
}
