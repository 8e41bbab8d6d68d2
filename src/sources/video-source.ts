import { coded, FramepipeError, show } from '../base/errors.js';
import { checkOptions } from '../base/params.js';
import type { SourceOptions } from '../core/index.js';
import { FrameFeed } from './frames/frame-feed.js';
import { ElementImporter } from '../media/frames/element-importer.js';
import { uploadTargetOf } from './frames/upload-target.js';
import { watchFrames } from '../media/frames/video-element.js';
import { SOURCE_OPTIONS } from './source-options.js';

/** What a {@link VideoSource} emits, besides `resize`. */
export interface VideoSourceEvents {
  /** A new frame is in the graph, and has not been drawn yet. `time` is the element's. */
  frame: [position: { time: number }];
}

/** Whatever a `<video>` element shows: an HLS player's, or a call's. The element stays the caller's to control. */
export class VideoSource extends FrameFeed<VideoSourceEvents> {
  private readonly watching = new AbortController();
  private importer = new ElementImporter(uploadTargetOf(this.context));
  /** The element's media may not be read, and that has been said. */
  private isBlocked = false;
  /** An element may announce a frame before it lets it be drawn. */
  private isOwed = false;
  private time = 0;

  constructor(
    readonly video: HTMLVideoElement,
    options: SourceOptions = {},
  ) {
    if (typeof (video as Partial<HTMLVideoElement> | undefined)?.videoWidth !== 'number')
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `VideoSource was given ${show(video)}. Pass a <video> element.`,
      );
    super('VideoSource', checkOptions('VideoSource', SOURCE_OPTIONS, options));
    const { signal } = this.watching;
    watchFrames(video, signal, (time) => this.take(time));
    for (const event of ['loadeddata', 'seeked', 'canplay'])
      video.addEventListener(event, () => this.isOwed && this.take(video.currentTime), { signal });
    // Firefox announces a frame a little early, so the last one that we took may have been the one before.
    const retake = (): unknown => video.seeking || this.take(Math.max(this.time, video.currentTime));
    video.addEventListener('pause', retake, { signal });
    video.addEventListener('loadstart', () => (this.isBlocked = false), { signal });
    this.take(video.currentTime);
  }

  override dispose(): void {
    this.watching.abort();
    super.dispose();
  }

  /** @internal */
  override contextRestored(): void {
    this.take(this.video.currentTime);
  }

  private take(time: number): void {
    const { video, context } = this;
    this.time = time;
    this.isOwed = video.readyState < video.HAVE_CURRENT_DATA || !video.videoWidth;
    if (this.isOwed || this.isBlocked) return;
    try {
      this.feedDecoded(this.importer.take(video), time * 1e6);
    } catch (cause) {
      return context.report(
        this.explain(coded(cause, 'INVALID_FRAME', "The <video>'s frame could not be read.")),
      );
    }
    context.guard(() => this.emit('frame', { time }));
  }

  private explain(error: FramepipeError): FramepipeError {
    if (error.code !== 'BLOCKED_ORIGIN') return error;
    this.isBlocked = true;
    // A canvas that has held such a frame can never be read again.
    this.importer = new ElementImporter(uploadTargetOf(this.context));
    const remedy =
      "Set the element's crossOrigin before its src, and have the server send Access-Control-Allow-Origin.";
    return new FramepipeError(
      'BLOCKED_ORIGIN',
      `${this.video.currentSrc.slice(0, 200)} is on another origin. ${remedy}`,
      { cause: error },
    );
  }
}
