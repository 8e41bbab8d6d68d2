import { SpareBuffers } from '../spare-buffers.js';
import { isConvertedAs } from './compare-uploads.js';
import type { DecodedFrame } from './decoded-frame.js';
import { hasYuvPlanes, planesInit } from './drawables.js';
import type { FrameInit, FrameOptions } from './frame-init.js';
import { shapeOf } from './frame-shape.js';
import { SpotCheck } from './spot-check.js';
import type { Uploading, UploadTarget } from './upload-target.js';
import { wholeFrame } from './whole-frame.js';
import { correctionBetween } from './yuv-conversion.js';

/** Browsers treat a kind of frame alike wherever it comes from, so a second gift need not be looked at again. */
const checksByTarget = new WeakMap<UploadTarget, Map<string, SpotCheck>>();

/**
 * Makes the browser's `VideoFrame`s ready to upload: whole where that gives the colours that their planes would, and
 * otherwise as planes. `options` say how the planes are to be read. The caller keeps its frame, and closes the result.
 */
export class FrameImporter {
  private readonly buffers = new SpareBuffers();

  /** `origin` names what makes the frames, such as a codec. */
  constructor(
    private readonly uploading: Uploading,
    private readonly origin: string,
  ) {}

  async take(frame: VideoFrame, options: FrameOptions): Promise<DecodedFrame> {
    const whole = this.takeWhole(frame, options);
    if (whole) return whole;
    const planes = await this.takePlanes(frame, options);
    const init = planesInit(frame, options);
    if (!this.checkFor(frame, init)?.passes) return planes;
    planes.close();
    return faithfulFrame(frame, init);
  }

  /** Gives nothing if the frame's planes have to be read. */
  takeWhole(frame: VideoFrame, options: FrameOptions): DecodedFrame | undefined {
    // WebKit draws the wrong part of a frame that is cropped at its left or top.
    const isForced = this.uploading.videoFrames === 'whole' && !isOffset(frame);
    if (isForced || !hasYuvPlanes(frame)) return wholeFrame(frame, options);
    const init = planesInit(frame, options);
    const check = this.checkFor(frame, init);
    if (!check?.passes || check.isDue) return;
    check.count();
    return faithfulFrame(frame, init);
  }

  async takePlanes(frame: VideoFrame, options: FrameOptions): Promise<DecodedFrame & { pixels: Uint8Array }> {
    const pixels = this.buffers.take(frame.allocationSize());
    const init = { ...planesInit(frame, options), layout: await frame.copyTo(pixels) };
    this.checkFor(frame, init)?.count(() => this.look(frame, pixels, init));
    return { init, pixels, close: () => this.buffers.give(pixels.buffer) };
  }

  /** There is none for frames that are to go as planes whatever the browser would do with them. */
  private checkFor(frame: VideoFrame, init: FrameInit): SpotCheck | undefined {
    const { target, videoFrames } = this.uploading;
    const { format, colorSpace } = frame;
    // An upload has eight bits a channel, and nothing but hardware's own formats would be spared a readback.
    const suits = (format === 'NV12' || format === 'I420') && !isOffset(frame);
    if (videoFrames !== 'auto' || !target.isGpu || !suits) return;
    const { matrix, fullRange, primaries, hdr } = shapeOf(init);
    if (hdr) return;
    const checks = checksByTarget.get(target) ?? checksByTarget.set(target, new Map()).get(target)!;
    // Small pictures may get another decoder, and another guess at their matrix.
    const rows = Math.floor(init.codedHeight / 360);
    const key = JSON.stringify([this.origin, format, rows, colorSpace, matrix, fullRange, primaries]);
    if (!checks.has(key)) {
      const labelled = shapeOf(planesInit(frame, {}));
      checks.set(key, new SpotCheck(!correctionBetween(labelled, { matrix, fullRange })));
    }
    return checks.get(key);
  }

  /** A frame's tags need not be what the browser goes by, so its planes are compared with its upload. */
  private look(frame: VideoFrame, planes: Uint8Array, init: FrameInit): boolean | undefined {
    const whole = wholeFrame(frame, {});
    try {
      const texels = { drawable: whole.pixels, unmanaged: true };
      const uploaded = this.uploading.target.tryUpload(texels, [init.codedWidth, init.codedHeight]);
      return uploaded && isConvertedAs(shapeOf(init), uploaded, planes, init);
    } catch {
      return false;
    } finally {
      whole.close();
    }
  }
}

function isOffset({ visibleRect }: VideoFrame): boolean {
  return !!(visibleRect?.x || visibleRect?.y);
}

/** The browser applies the matrix, and all else is done as for planes. */
function faithfulFrame(frame: VideoFrame, init: FrameInit): DecodedFrame {
  const whole = wholeFrame(frame, init);
  const colorSpace = { ...init.colorSpace, transfer: undefined };
  return {
    ...whole,
    init: { ...whole.init, layout: undefined, colorSpace, centredChroma: true, unmanaged: true },
  };
}
