import type { Abortable } from '../base/abort.js';
import { slowCall, type Params, type ParamSpecs } from '../base/params.js';
import {
  captureStage,
  checkNode,
  type BaseNode,
  type Context,
  type GraphNode,
  type Recipe,
  type TargetOutput,
} from '../core/index.js';
import type { WorkingSpace } from '../media/color/gamut.js';
import { SpareBuffers } from '../media/spare-buffers.js';
import { FRAMING, inFrame, ownStage, type Framing } from './framing.js';
import { readTexture, type PixelArray } from './read-texture.js';
import { conversionFor, drawAndRead, withSnapshot, type DrawAndRead, type Subject } from './readback.js';
import { readingAbreast } from './yuv/abreast.js';
import { packYuv } from './yuv/packing.js';
import { toPlanes } from './yuv/planes.js';

/**
 * How a {@link RawFrame} holds its pixels.
 * - `RGBA` has straight alpha.
 * - `I420` is Y, U and V planes. Chroma is half the size, rounded up, and left-sited.
 * - `NV12` is Y, and then U and V interleaved.
 */
export type RawFormat = 'RGBA' | 'I420' | 'NV12';

/** How colour is coded as YUV. */
export interface YuvCoding {
  /** Default `bt709`. `smpte170m` is BT.601. */
  matrix?: 'bt709' | 'smpte170m';
  /** Default false: luma runs from 16 to 235. */
  fullRange?: boolean;
}

/** For {@link captureFrame} and a {@link FrameSink}. */
export interface RawFrameOptions extends Framing, YuvCoding {
  /** Default `RGBA`, with straight alpha. */
  format?: RawFormat;
  /** Converts the frame to this space. Default: the context's. */
  colorSpace?: WorkingSpace;
}

/** Planes with no padding, top row first. It is also the `init` that `FrameSource.push` takes for its `data`. */
export interface RawFrame {
  readonly data: Uint8Array<ArrayBuffer>;
  readonly format: RawFormat;
  readonly codedWidth: number;
  readonly codedHeight: number;
  readonly layout: { offset: number; stride: number }[];
  readonly colorSpace: VideoColorSpaceInit;
}

export const YUV_CODING = {
  matrix: { type: 'choice', options: ['bt709', 'smpte170m'], default: 'bt709' },
  fullRange: { type: 'boolean', default: false },
} as const satisfies ParamSpecs;

export const RAW_FRAME_OPTIONS = {
  ...FRAMING,
  ...YUV_CODING,
  format: { type: 'choice', options: ['RGBA', 'I420', 'NV12'], default: 'RGBA' },
  colorSpace: { type: 'choice', options: ['srgb', 'display-p3'], default: undefined },
} as const satisfies ParamSpecs;

export type RawSettings = Params<typeof RAW_FRAME_OPTIONS>;

/** What to draw, and how to make a frame of the result, which `fill` reads back. */
interface Conversion {
  readonly root: Recipe;
  readonly adapt?: DrawAndRead['adapt'];
  read(fill: (into: PixelArray) => Promise<void>, buffers?: SpareBuffers): Promise<RawFrame>;
}

const SRGB = { primaries: 'bt709', transfer: 'iec61966-2-1', matrix: 'rgb', fullRange: true } as const;

/** Players show either standard's colours as sRGB. Some encoders take the matrix from the other two tags. */
export function yuvTags({ matrix, fullRange }: Required<YuvCoding>): VideoColorSpaceInit {
  return { primaries: matrix, transfer: matrix, matrix, fullRange };
}

const DISPLAY_P3 = { primaries: 'smpte432', transfer: 'iec61966-2-1' };

function conversionOf(context: Context, image: Recipe, settings: RawSettings, isAlone: boolean): Conversion {
  const { format, matrix, fullRange, colorSpace: space = context.colorSpace } = settings;
  const picture = inFrame(context, image, settings, space);
  const wide = (space === 'display-p3' ? DISPLAY_P3 : {}) as VideoColorSpaceInit;
  const shape = { format, codedWidth: picture.size[0], codedHeight: picture.size[1] };
  if (format === 'RGBA') {
    return {
      root: captureStage(ownStage(picture) ?? picture),
      async read(fill, buffers = new SpareBuffers()) {
        const stride = 4 * shape.codedWidth;
        const data = buffers.take(stride * shape.codedHeight);
        await fill(data);
        return { ...shape, data, layout: [{ offset: 0, stride }], colorSpace: { ...SRGB, ...wide } };
      },
    };
  }
  const colorSpace = { ...yuvTags(settings), ...wide };
  const root = packYuv(picture, matrix, fullRange, isAlone);
  const staging = new SpareBuffers(2);
  return {
    root,
    adapt: context.gpu.device.isSoftware ? (plan) => readingAbreast(plan, root, picture.size) : undefined,
    async read(fill, buffers = new SpareBuffers()) {
      const words = new Uint32Array(staging.take(16 * root.size[0] * root.size[1]).buffer);
      await fill(words);
      const planes = toPlanes(words, picture.size, format, buffers.take);
      staging.give(words.buffer);
      return { ...shape, ...planes, colorSpace };
    },
  };
}

/** Reads a node as the graph stands now. `settle` gives the settings once the picture is known. */
export function readFrame(
  node: BaseNode,
  settle: (image: Recipe) => RawSettings,
  buffers?: SpareBuffers,
): Promise<RawFrame> {
  return withSnapshot(node, async (subject) => readFrameOf(subject, settle(subject.image), buffers));
}

export function readFrameOf(
  subject: Subject,
  settings: RawSettings,
  buffers?: SpareBuffers,
): Promise<RawFrame> {
  const conversion = conversionFor(subject, settings, () =>
    conversionOf(subject.context, subject.image, settings, true),
  );
  const { root, adapt } = conversion;
  return conversion.read((into) => drawAndRead(subject, root, into, { isFrame: true, adapt }), buffers);
}

/** One frame of any node as RGBA, I420 or NV12, as the graph stands at this call. */
export function captureFrame(node: GraphNode, options: RawFrameOptions & Abortable = {}): Promise<RawFrame> {
  return slowCall('captureFrame', RAW_FRAME_OPTIONS, options, async (settings) => {
    checkNode(node);
    return readFrame(node, () => settings);
  });
}

/** An output that offers every frame to `receive`, which calls `read` before it returns if it wants that one. */
export function rawOutput(
  context: Context,
  image: Recipe,
  settings: RawSettings,
  receive: (read: (buffers?: SpareBuffers) => Promise<RawFrame>, time: number) => void,
): TargetOutput {
  const conversion = conversionOf(context, image, settings, false);
  return {
    kind: 'target',
    recipe: conversion.root,
    everyFrame: true,
    receive: ({ texture }, time) =>
      receive(
        (buffers) => conversion.read((into) => readTexture(context.gpu.device, texture, into), buffers),
        time,
      ),
  };
}
