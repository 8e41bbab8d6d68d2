import type { Abortable } from '../base/abort.js';
import type { FramepipeError } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import type { SourceOptions } from '../core/index.js';
import { checkOptions, slowCall, type ParamSpecs } from '../base/params.js';
import type { DecoderClass } from '../media/decode/decoder.js';
import { COLOR_SPACE, decoderOption } from '../media/decode/options.js';
import { FrameFeed } from './frames/frame-feed.js';
import type { ColorSpace } from '../media/frames/frame-init.js';
import { VIDEO_FRAMES, type VideoFrames } from '../media/frames/upload-target.js';
import { uploadingTo } from './frames/upload-target.js';
import { toBytes } from '../media/frames/planes.js';
import { AnnexBSplitter } from '../media/h265/annex-b-splitter.js';
import type { LiveHost, LiveStream, SkipReason } from '../media/h265/live-stream.js';

/** For an {@link H265Source}. */
export interface H265SourceOptions extends SourceOptions {
  /** Replaces the stream's own tags. */
  colorSpace?: ColorSpace;
  /** Whether each packet ends with a whole picture. It is then decoded at once, and not when the next begins. */
  wholePictures?: boolean;
  /**
   * With more pictures than this waiting when a key picture comes, they are skipped. Default 8. Past 64 MiB they
   * always are.
   */
  maxBacklog?: number;
  /** How the browser's own decoder's frames reach the GPU, as for a `FrameSource`. Default `auto`. */
  videoFrames?: VideoFrames;
  /** Uses this decoder or none. By default the browser's, and then the WASM one. */
  decoder?: 'native' | 'wasm' | DecoderClass;
}

/** What an {@link H265Source} emits, besides `resize`. */
export interface H265SourceEvents {
  /** Pictures are being left out until a key picture or an intra refresh. It is a good moment to ask the camera for one. */
  skip: [reason: SkipReason];
  /** The stream cannot be shown. Each later key picture is still tried. With no listener it goes to the context. */
  error: [error: FramepipeError];
}

const OPTIONS = {
  colorSpace: COLOR_SPACE,
  decoder: /* @__PURE__ */ decoderOption('native', 'wasm'),
  wholePictures: { type: 'boolean', default: false },
  maxBacklog: { type: 'number', default: 8, limits: [0, Infinity] },
  ...VIDEO_FRAMES,
} as const satisfies ParamSpecs;

const PACKET = { timestamp: { type: 'number', default: undefined } } as const satisfies ParamSpecs;

/** A live H.265 stream in Annex B form, as a camera's socket delivers it. Frames are shown as they are decoded. */
export class H265Source extends FrameFeed<H265SourceEvents> {
  private readonly stream: Promise<LiveStream>;
  private readonly wholePictures: boolean;
  private readonly splitter = new AnnexBSplitter(
    (picture) => this.withStream((stream) => stream.add(picture)),
    (format) => this.withStream((stream) => stream.refuse(format)),
  );

  constructor({ context, ...rest }: H265SourceOptions = {}) {
    const { wholePictures, videoFrames, ...options } = checkOptions('H265Source', OPTIONS, rest);
    super('H265Source', { context });
    this.wholePictures = wholePictures;
    const host: LiveHost = {
      show: (frame, timestamp) => this.feedDecoded(frame, timestamp),
      skipped: (reason) => this.context.guard(() => this.emit('skip', reason)),
      failed: (error) => this.fail(error),
    };
    this.stream = lazy('H.265', import('../media/open-live-h265.js')).then(({ openLiveH265 }) =>
      openLiveH265(host, { ...options, uploading: uploadingTo(this.context, videoFrames) }),
    );
    this.stream.catch((error: FramepipeError) => this.fail(error));
  }

  /**
   * Takes the next bytes of the stream, which may be reused at once. `timestamp` is in microseconds, and is
   * that of any picture that begins in them. By default it is the time of the call.
   */
  push(packet: ArrayBufferLike | ArrayBufferView, options: { timestamp?: number } = {}): void {
    this.checkUsable();
    const { timestamp = performance.now() * 1e3 } = checkOptions('push', PACKET, options);
    this.splitter.write(toBytes(packet, 'The packet'), timestamp);
    if (this.wholePictures) this.splitter.end();
  }

  /** Says that the stream has ended, and resolves once its last frame is in the graph. Another may follow. */
  async flush(options: Abortable = {}): Promise<void> {
    this.checkUsable();
    await slowCall('flush', {}, options, async () => {
      this.splitter.end();
      await (await this.stream).flush();
    });
    this.checkUsable();
  }

  override dispose(): void {
    super.dispose();
    this.withStream((stream) => stream.dispose());
  }

  private withStream(action: (stream: LiveStream) => void): void {
    this.stream.then(action, () => {});
  }

  private fail(error: FramepipeError): void {
    if (!this.disposed) this.context.guard(() => this.emit('error', error) || this.context.report(error));
  }
}
