import { VideoSampleSink, type VideoSample } from 'mediabunny';
import type { NativeFrames } from '../adapters.js';
import { SpareBuffers } from '../spare-buffers.js';
import { isReclaimed } from '../decode/decoder-errors.js';
import { drawableInit, hasYuvPlanes } from '../frames/drawables.js';
import type { DecodedFrame } from '../frames/decoded-frame.js';
import type { FrameOptions } from '../frames/frame-init.js';
import type { PixelFormat } from '../frames/pixel-formats.js';
import { correctionFor, matrixOf } from './correction.js';
import { closeLateFrames, delayTimestamps } from './decoder-repairs.js';
import { observeHabits, type Habits } from './habits.js';
import type { MovieFile } from './movie-file.js';
import type { FrameReader, MovieFrame } from './movie-frame.js';
import { retagH264 } from './retag-h264.js';

/** How many good frames a decoder may hold, unseen, when it meets a bad one. */
const HELD_FRAMES = 16;

let habits: Promise<Habits> | undefined;

/** How this browser converts the frames that WebCodecs decodes. */
function decoderHabits(): Promise<Habits> {
  return (habits ??= observeHabits(async ({ video }, onto) => {
    const sample = await new VideoSampleSink(video).getSample(0);
    sample!.draw(onto, 0, 0);
    sample!.close();
  }));
}

/** Decodes with WebCodecs, or in Node with the codecs that mediabunny was given. */
export class PlatformReader implements FrameReader {
  private readonly sink: VideoSampleSink;
  private readonly buffers = new SpareBuffers();
  /** Made once a frame has come that the browser converts. */
  private conversion?: Promise<{ isRetagged: boolean; correction: FrameOptions }>;

  constructor(
    private readonly file: MovieFile,
    private readonly wholeFrames: boolean,
    private readonly native: NativeFrames | undefined,
  ) {
    this.sink = new VideoSampleSink(file.video);
    closeLateFrames(this.sink);
    if (file.hiddenLead) delayTimestamps(this.sink, Math.ceil(file.hiddenLead));
  }

  async *frames(from: number): AsyncGenerator<MovieFrame, void> {
    const { start, frameIndex } = this.file;
    const isStudied = !!(await this.conversion);
    let next = from;
    let startsAgain = false;
    try {
      for await (const sample of this.sink.samples(start + from + 1e-7)) {
        const frame = await this.prepare(sample);
        // This decoder was started with the file's own tags.
        if ((startsAgain = !isStudied && !!(await this.conversion)?.isRetagged)) {
          frame.close();
          break;
        }
        next = frame.end;
        yield frame;
      }
    } catch (error) {
      startsAgain = isReclaimed(error) && next > from;
      if (!startsAgain) {
        yield* this.salvage(next);
        throw error;
      }
    }
    if (startsAgain && next < frameIndex.duration) yield* this.frames(next);
  }

  /** A failure also discards the frames that were decoded ahead. This fetches those one by one. */
  private async *salvage(next: number): AsyncGenerator<MovieFrame, void> {
    const { start, frameIndex } = this.file;
    for (let count = 0; count < HELD_FRAMES && next < frameIndex.duration; count++) {
      const sample = await this.sink.getSample(start + next + 1e-7).catch(() => null);
      const frame = sample && (await this.prepare(sample));
      if (!frame || frame.end <= next) return frame?.close();
      next = frame.end;
      yield frame;
    }
  }

  private async prepare(sample: VideoSample): Promise<MovieFrame> {
    const { start, frameIndex } = this.file;
    try {
      const span = frameIndex.spanOf(sample.timestamp - start, sample.duration);
      const browserConverts = 'VideoFrame' in globalThis && (this.wholeFrames || !hasYuvPlanes(sample));
      if (!browserConverts) return { ...span, ...(await this.planesOf(sample)) };
      const { correction } = await (this.conversion ??= this.studyConversion());
      // mediabunny adds WebM's alpha to straight colour, which Firefox would draw as if it were premultiplied.
      const isMerged = sample.format?.endsWith('A') && (await this.file.video.canBeTransparent());
      const frame = isMerged ? await this.planesOf(sample) : this.whole(sample);
      return {
        ...span,
        ...frame,
        init: hasYuvPlanes(frame.init) ? frame.init : { ...frame.init, ...correction },
      };
    } finally {
      sample.close();
    }
  }

  /** Has the browser convert rightly if it can be told how, and works out what is left to correct. */
  private async studyConversion(): NonNullable<PlatformReader['conversion']> {
    const { file } = this;
    const [own, matrix] = [await file.video.getColorSpace(), await matrixOf(file)];
    const isRetagged = await retagH264(file.video, this.sink, matrix);
    const tags = isRetagged ? { ...own, matrix } : own;
    return { isRetagged, correction: await correctionFor(file, tags, await decoderHabits()) };
  }

  private whole(sample: VideoSample): DecodedFrame {
    const frame = sample.toVideoFrame();
    return { init: drawableInit(frame, this.file.upright), pixels: frame, close: () => frame.close() };
  }

  private async planesOf(sample: VideoSample): Promise<DecodedFrame> {
    const options = sample.format ? undefined : ({ format: 'RGBA' } as const);
    const length = sample.allocationSize(options);
    const pixels = this.buffers.take(length);
    const init = {
      ...this.file.upright,
      format: (sample.format ?? 'RGBA') as PixelFormat,
      codedWidth: sample.visibleRect.width,
      codedHeight: sample.visibleRect.height,
      layout: await (this.native && !options
        ? this.native.copyPlanes(sample, pixels)
        : sample.copyTo(pixels, options)),
    };
    return { init, pixels, close: () => this.buffers.give(pixels.buffer) };
  }
}
