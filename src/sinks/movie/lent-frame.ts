import { VideoSampleColorSpace, VideoSampleResource, type VideoDataPlane } from 'mediabunny';
import type { SpareBuffers } from '../../media/spare-buffers.js';
import type { RawFormat, RawFrame } from '../../readback/raw-frames.js';

/** A frame that an encoder reads where it lies, and gives back when it has done. */
export class LentFrame extends VideoSampleResource {
  constructor(
    private readonly frame: RawFrame,
    private readonly lender: SpareBuffers,
  ) {
    super();
  }

  getFormat = (): RawFormat => this.frame.format;
  getCodedWidth = (): number => this.frame.codedWidth;
  getCodedHeight = (): number => this.frame.codedHeight;
  getSquarePixelWidth = this.getCodedWidth;
  getSquarePixelHeight = this.getCodedHeight;
  getColorSpace = (): VideoSampleColorSpace => new VideoSampleColorSpace(this.frame.colorSpace);

  getDataPlanes(): VideoDataPlane[] {
    const { data, layout } = this.frame;
    return layout.map(({ offset, stride }, index) => ({
      data: data.subarray(offset, layout[index + 1]?.offset),
      stride,
    }));
  }

  toRgbSample(): never {
    throw new Error('Encoders take this frame as YUV.');
  }

  close(): void {
    this.lender.give(this.frame.data.buffer);
  }
}
