import { isRefusal } from '../decode/decoder-errors.js';
import type { DecodedFrame } from '../frames/decoded-frame.js';
import type { FrameOptions } from '../frames/frame-init.js';
import type { DecodeRequest } from './decode-run.js';
import { DecoderWorker } from './decoder-worker.js';
import { refusal, type CodedPicture } from './inspector.js';

/** Where a live decoder's results go. It keeps none of the frames. */
export interface LiveOutput {
  videoFrame(frame: VideoFrame, options: FrameOptions): void;
  planes(frame: DecodedFrame, timestamp: number): void;
  /** Nothing more is decoded until a picture that restarts. */
  damaged(): void;
}

export interface LiveDecoder {
  /** Resolves when the decoder can take another picture. */
  decode(picture: CodedPicture, timestamp: number): Promise<void>;
  /** Gives up the frames that are held back. The next picture must restart. */
  flush(): Promise<void>;
  dispose(): void;
}

/** The browser's own decoder. */
export class NativeDecoder implements LiveDecoder {
  /** The browser would not start a decoder after all, and nothing was decoded. */
  isRefused = false;
  private decoder?: VideoDecoder;
  private wake?: () => void;
  /** Of reordered pictures that are in the decoder. It gives each its own, so times of arrival would run backwards. */
  private timestamps: number[] = [];

  constructor(private readonly output: LiveOutput) {}

  static async supports(picture: CodedPicture): Promise<boolean> {
    return (
      'VideoDecoder' in globalThis && !!(await VideoDecoder.isConfigSupported(configOf(picture))).supported
    );
  }

  async decode(picture: CodedPicture, timestamp: number): Promise<void> {
    if (picture.restarts) await this.restart(picture);
    const { decoder } = this;
    if (decoder?.state !== 'configured') return;
    if (picture.sequence.reorders) this.timestamps = [...this.timestamps, timestamp].sort((a, b) => a - b);
    decoder.decode(
      new EncodedVideoChunk({ type: picture.isKey ? 'key' : 'delta', timestamp, data: picture.bytes }),
    );
    // A first picture leaves the queue once the decoder has started, or has been refused.
    while (decoder.state === 'configured' && decoder.decodeQueueSize > (picture.restarts ? 0 : 1))
      await new Promise<void>((resolve) => (this.wake = decoder.ondequeue = () => resolve()));
  }

  async flush(): Promise<void> {
    // A failure has gone to the error callback already.
    await this.decoder?.flush().catch(() => {});
  }

  dispose(): void {
    if (this.decoder?.state === 'configured') this.decoder.close();
    this.wake?.();
  }

  private async restart(picture: CodedPicture): Promise<void> {
    await this.flush();
    this.dispose();
    this.timestamps = [];
    this.decoder = new VideoDecoder({
      output: (frame) => {
        this.output.videoFrame(frame, {
          ...picture.sequence.presentation,
          timestamp: this.timestamps.shift(),
        });
        frame.close();
      },
      error: (error) => {
        if (isRefusal(error)) this.isRefused = true;
        else this.output.damaged();
        this.wake?.();
      },
    });
    this.decoder.configure(configOf(picture));
  }
}

function configOf({ sequence: { codec, size } }: CodedPicture): VideoDecoderConfig {
  return { codec, codedWidth: size[0], codedHeight: size[1], optimizeForLatency: true };
}

/** The WASM decoder, in a worker. */
export class SoftwareDecoder implements LiveDecoder {
  private readonly run: number;
  private presentation: FrameOptions = {};
  private previous = Promise.resolve();

  private constructor(
    private readonly worker: DecoderWorker,
    private readonly output: LiveOutput,
  ) {
    this.run = worker.openRun();
  }

  static async start(output: LiveOutput): Promise<SoftwareDecoder> {
    return new SoftwareDecoder(await DecoderWorker.start(), output);
  }

  async decode(picture: CodedPicture, timestamp: number): Promise<void> {
    const { restarts, hazard, sequence } = picture;
    if (hazard) throw refusal('The stream', hazard);
    if (restarts) {
      await this.flush();
      this.presentation = sequence.presentation;
    }
    // One picture waits in the worker while another is decoded, so that it never stands idle.
    const { previous } = this;
    this.previous = this.request({ ...picture, timestamp });
    this.previous.catch(() => {});
    await previous;
  }

  flush(): Promise<void> {
    return this.request({ timestamp: 0 });
  }

  dispose(): void {
    this.worker.dispose();
  }

  private async request(request: DecodeRequest): Promise<void> {
    const { pictures, failed } = await this.worker.decode(this.run, request);
    // Arrival times do not tell which of the pictures that were held back is the damaged one.
    if (failed) return this.output.damaged();
    for (const picture of pictures) {
      const frame = this.worker.frameOf(picture, this.presentation);
      this.output.planes(frame, picture.timestamp);
      frame.close();
    }
  }
}
