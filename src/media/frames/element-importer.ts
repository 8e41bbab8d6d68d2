import { createCanvas2D, resizeCanvas, type AnyCanvas, type AnyCanvas2D } from '../../base/canvas.js';
import { sameNumbers, type Size } from '../../base/geometry.js';
import { isLaidOutAs } from './compare-uploads.js';
import type { DecodedFrame } from './decoded-frame.js';
import { drawableInit } from './drawables.js';
import type { FrameOptions } from './frame-init.js';
import { SpotCheck } from './spot-check.js';
import type { UploadTarget } from './upload-target.js';

/** After so many, a blank picture is the video's own. */
const MAX_BLANKS = 4;

/**
 * Makes a `<video>`'s frames ready to upload. Safari keeps one on the GPU only if the element itself is uploaded, but
 * browsers differ on its rotation, pixel aspect and alpha then. Where they show, it goes through a 2D canvas.
 */
export class ElementImporter {
  private painter?: AnyCanvas2D;
  private media?: { readonly key: string; check: SpotCheck; blanks: number };

  constructor(private readonly target: UploadTarget) {}

  /** The result is to be uploaded at once, since it follows the element or holds only until the next call. */
  take(
    video: HTMLVideoElement,
    options: FrameOptions = {},
  ): DecodedFrame & { pixels: HTMLVideoElement | AnyCanvas } {
    const pixels = this.target.isGpu && this.uploadsAsDrawn(video) ? video : this.paint(video);
    return { init: drawableInit(pixels, options), pixels, close: () => {} };
  }

  /** A copy of the frame, until the next call. */
  paint(video: HTMLVideoElement): AnyCanvas {
    const painter = (this.painter ??= createCanvas2D([1, 1]));
    resizeCanvas(painter.canvas, [video.videoWidth, video.videoHeight]);
    painter.globalCompositeOperation = 'copy';
    painter.drawImage(video, 0, 0, video.videoWidth, video.videoHeight);
    return painter.canvas;
  }

  private uploadsAsDrawn(video: HTMLVideoElement): boolean {
    const size: Size = [video.videoWidth, video.videoHeight];
    const key = `${size.join()} ${video.currentSrc}`;
    if (this.media?.key !== key) this.media = { key, check: new SpotCheck(true), blanks: 0 };
    const { media } = this;
    const { check } = media;
    check.count(() => {
      const uploaded = this.target.tryUpload({ drawable: video }, size);
      if (!uploaded) return;
      // Chromium's is blank until its first frame has been presented, and the looks are counted from then.
      if (!uploaded.data.some(Boolean) && media.blanks++ < MAX_BLANKS)
        return void (media.check = new SpotCheck(true));
      const drawn = createCanvas2D(size, { willReadFrequently: true });
      drawn.drawImage(video, 0, 0, ...size);
      const verdict = isLaidOutAs(drawn.getImageData(0, 0, ...size), uploaded);
      if (verdict !== false) return verdict;
      // A playing element may have moved on between the two, which proves nothing.
      const again = this.target.tryUpload({ drawable: video }, size);
      return sameNumbers(again?.data, uploaded.data) ? false : undefined;
    });
    return check.passes && check === media.check;
  }
}
