import type { DecodedFrame } from '../frames/decoded-frame.js';
import { hasYuvPlanes, isVideoFrame } from '../frames/drawables.js';
import type { FrameInit, FrameOptions } from '../frames/frame-init.js';
import { shapeOf } from '../frames/frame-shape.js';
import type { PixelFormat } from '../frames/pixel-formats.js';
import { locatePlanes } from '../frames/planes.js';
import { SpareBuffers } from '../spare-buffers.js';
import { closeOutput, type Output } from './alpha-stream.js';
import type { PlanarFrame } from './decoder.js';
import { optionsFor, type ImportFrame, type StreamFormat } from './stream.js';

type Layout = { offset: number; stride: number }[];

/** Makes the outputs of one stream's decoders ready for upload. */
export class Unpacker {
  private readonly buffers = new SpareBuffers();

  constructor(
    private readonly format: StreamFormat,
    private readonly importFrame: ImportFrame,
  ) {}

  /** Takes over the output. */
  async unpack(output: Output): Promise<DecodedFrame> {
    const { color, alpha } = output;
    const options = optionsFor(this.format, color);
    if (alpha) return this.join(color, alpha, options).finally(() => closeOutput(output));
    if (isVideoFrame(color)) return this.importFrame(color, options);
    return { init: { ...options, ...geometryOf(color) }, pixels: color.data, close: () => color.close?.() };
  }

  /** Both frames go in one buffer, where the second's luma serves as the first's alpha plane. */
  private async join(
    color: Output['color'],
    alpha: Output['color'],
    options: FrameOptions,
  ): Promise<DecodedFrame> {
    const [colorLength, alphaLength] = [lengthOf(color), lengthOf(alpha)];
    const pixels = this.buffers.take(colorLength + alphaLength);
    const init = { ...options, ...geometryOf(color) };
    const layout = await copyInto(pixels, 0, color);
    const luma = (await copyInto(pixels, colorLength, alpha))[0]!;
    const close = (): void => this.buffers.give(pixels.buffer);
    if (hasYuvPlanes(color)) {
      const planes = init.format === 'NV12' ? separateChroma(pixels, layout, init.codedHeight) : layout;
      const format = init.format.replace('NV12', 'I420').replace(/^I4../, '$&A') as PixelFormat;
      return { init: { ...init, format, layout: [...planes, luma] }, pixels, close };
    }
    // The browser has converted both. The importer knows what it got wrong in the colour.
    const converted = isVideoFrame(color) ? await this.importFrame(color.clone(), options) : undefined;
    converted?.close();
    const { correction, colorSpace } = converted?.init ?? {};
    for (let at = 0; at < colorLength; at += 4) pixels[at + 3] = pixels[colorLength + at + 1]!;
    const format = init.format.replace('X', 'A') as PixelFormat;
    return { init: { ...init, format, layout, correction, colorSpace }, pixels, close };
  }
}

/** What only the frame itself can say of the bytes that it gives. */
function geometryOf(frame: VideoFrame | PlanarFrame): FrameInit {
  if (isVideoFrame(frame)) {
    const { width, height } = frame.visibleRect!;
    return { format: frame.format ?? 'RGBA', codedWidth: width, codedHeight: height };
  }
  const { format, codedWidth, codedHeight, layout, visibleRect, premultiplied } = frame;
  return { format, codedWidth, codedHeight, layout, visibleRect, ...(premultiplied && { premultiplied }) };
}

const copyOptions = ({ format }: VideoFrame): VideoFrameCopyToOptions => (format ? {} : { format: 'RGBA' });

function lengthOf(frame: VideoFrame | PlanarFrame): number {
  return isVideoFrame(frame) ? frame.allocationSize(copyOptions(frame)) : frame.data.length;
}

async function copyInto(pixels: Uint8Array, start: number, frame: VideoFrame | PlanarFrame): Promise<Layout> {
  const part = pixels.subarray(start);
  let layout: FrameInit['layout'];
  if (isVideoFrame(frame)) layout = await frame.copyTo(part, copyOptions(frame));
  else {
    part.set(frame.data);
    layout = frame.layout;
  }
  const planes = locatePlanes(part, layout, shapeOf(geometryOf(frame)));
  return planes.map(({ bytes, stride }) => ({ offset: bytes.byteOffset, stride }));
}

/** No format has NV12's chroma and an alpha plane. So each row of it is rewritten as its U and then its V. */
function separateChroma(pixels: Uint8Array, [luma, chroma]: Layout, height: number): Layout {
  const { offset, stride } = chroma!;
  const half = stride >> 1;
  for (let row = 0, start = offset; row < height / 2; row++, start += stride) {
    const pairs = pixels.slice(start, start + stride);
    for (let at = 0; at < half; at++) {
      pixels[start + at] = pairs[2 * at]!;
      pixels[start + half + at] = pairs[2 * at + 1]!;
    }
  }
  return [luma!, chroma!, { offset: offset + half, stride }];
}
