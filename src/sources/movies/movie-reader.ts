import {
  BlobSource,
  BufferSource,
  Input,
  MATROSKA,
  MP4,
  QTFF,
  UrlSource,
  VideoSampleSink,
  WEBM,
  type Source,
  type VideoSample,
} from 'mediabunny';
import { coded, FramepipeError, show } from '../../core/errors.js';
import { drawableInit, hasYuvPlanes, planesInit } from '../frames/drawables.js';
import type { ColorSpace, FrameInit, FrameOptions } from '../frames/frame-init.js';
import { isBytes } from '../frames/planes.js';
import type { MovieOptions } from '../movie.js';

/** A decoded frame that can be uploaded at once, and again after a lost context. */
export interface MovieFrame {
  /** In seconds from the start of the movie. */
  readonly time: number;
  readonly end: number;
  readonly init: FrameInit;
  readonly pixels:
    { readonly data: Uint8Array; readonly layout: PlaneLayout[] } | { readonly drawable: VideoFrame };
  close(): void;
}

/** Demuxes and decodes a file's video track. */
export class MovieReader {
  private readonly spareBuffers: Uint8Array[] = [];

  private constructor(
    readonly name: string,
    private readonly input: Input,
    private readonly sink: VideoSampleSink,
    private readonly start: number,
    readonly duration: number,
    private readonly upright: FrameOptions,
  ) {}

  static async open(source: unknown, options: MovieOptions): Promise<MovieReader> {
    const isUrl = typeof source === 'string' || source instanceof URL;
    const name = isUrl ? String(source).slice(0, 200) : 'The movie';
    const input = new Input({ source: sourceOf(source), formats: [MP4, QTFF, WEBM, MATROSKA] });
    const abort = (): void => input.dispose();
    options.signal?.addEventListener('abort', abort);
    try {
      const readable = await input.canRead().catch((cause: unknown) => {
        throw coded(
          cause,
          'LOAD_FAILED',
          `${name} could not be fetched. Check the address, and that its server allows CORS.`,
        );
      });
      const track = readable && (await input.getPrimaryVideoTrack());
      if (!track)
        throw new FramepipeError(
          'DECODE_FAILED',
          `${name} has no video. Use an MP4, MOV, WebM or Matroska file with a picture.`,
        );
      if (!(await track.canDecode())) {
        throw new FramepipeError(
          'UNSUPPORTED',
          `WebCodecs here cannot decode ${name}'s ${await track.getCodec()} video. Use H.264, on a secure page.`,
        );
      }
      const start = Math.max(0, await track.getFirstTimestamp());
      const rotation = await track.getRotation();
      const size =
        options.squarePixels === false
          ? [await track.getCodedWidth(), await track.getCodedHeight()]
          : [await track.getSquarePixelWidth(), await track.getSquarePixelHeight()];
      const [displayWidth, displayHeight] = rotation % 180 ? size.reverse() : size;
      const colorSpace = mergeTags(
        options.colorSpace,
        await track.getColorSpace(),
        options.untaggedColorSpace,
      );
      const upright = { rotation, flip: await track.getFlip(), displayWidth, displayHeight, colorSpace };
      const sink = new VideoSampleSink(track);
      return new MovieReader(name, input, sink, start, (await track.computeDuration()) - start, upright);
    } catch (cause) {
      input.dispose();
      throw coded(cause, 'DECODE_FAILED', `${name} could not be read. Check that the file is whole.`);
    } finally {
      options.signal?.removeEventListener('abort', abort);
    }
  }

  /** From the frame on show at `from`. The caller closes each. */
  async *frames(from: number): AsyncGenerator<MovieFrame> {
    try {
      for await (const sample of this.sink.samples(this.start + from)) yield await this.prepare(sample);
    } catch (cause) {
      throw coded(cause, 'DECODE_FAILED', `${this.name} could not be decoded. Check that the file is whole.`);
    }
  }

  dispose(): void {
    this.input.dispose();
  }

  private async prepare(sample: VideoSample): Promise<MovieFrame> {
    const time = Math.max(0, sample.timestamp - this.start);
    const span = { time, end: sample.timestamp + sample.duration - this.start };
    const options = { ...this.upright, timestamp: time * 1e6 };
    const frame = sample.toVideoFrame();
    sample.close();
    if (!hasYuvPlanes(frame)) {
      return {
        ...span,
        init: drawableInit(frame, options),
        pixels: { drawable: frame },
        close: () => frame.close(),
      };
    }
    try {
      const spare = this.spareBuffers.pop();
      const data = spare?.length === frame.allocationSize() ? spare : new Uint8Array(frame.allocationSize());
      const pixels = { data, layout: await frame.copyTo(data) };
      return {
        ...span,
        init: planesInit(frame, options),
        pixels,
        close: () => void this.spareBuffers.push(data),
      };
    } finally {
      frame.close();
    }
  }
}

function sourceOf(source: unknown): Source {
  // By default a failed request is retried for ever.
  if (typeof source === 'string' || source instanceof URL)
    return new UrlSource(source, { getRetryDelay: () => null });
  if (source instanceof Blob) return new BlobSource(source);
  if (isBytes(source)) return new BufferSource(source);
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `Movie.open was given ${show(source)}. Pass a URL, a Blob or bytes.`,
  );
}

/** The first value of each tag. One that nobody gives is null, so that a decoder's own guess is not used. */
function mergeTags(...spaces: (ColorSpace | undefined)[]): ColorSpace {
  const first = <Tag extends keyof ColorSpace>(tag: Tag): ColorSpace[Tag] | null =>
    spaces.find((space) => (space?.[tag] ?? null) !== null)?.[tag] ?? null;
  return {
    matrix: first('matrix'),
    fullRange: first('fullRange'),
    primaries: first('primaries'),
    transfer: first('transfer'),
  };
}
