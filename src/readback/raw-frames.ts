import { abortable, type Abortable } from '../base/abort.js';
import {
  checkNode,
  propagateVersions,
  Run,
  type BaseNode,
  type Context,
  type Framebuffer,
  type GraphNode,
  type Recipe,
  type TargetOutput,
  type Texture,
} from '../core/index.js';
import { FramepipeError } from '../base/errors.js';
import { onceDrawn, readTexture, type PixelArray } from './read-texture.js';
import { SpareBuffers } from '../media/spare-buffers.js';
import { checkOptions, type Params, type ParamSpecs } from '../base/params.js';
import { planStill, type Still } from './plan-capture.js';
import { forgetResults, readAsItStands } from './read-node.js';
import { FRAMING, inFrame, ownStage, type Framing } from './framing.js';
import { packYuv, toPlanes } from './yuv-packing.js';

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
} as const satisfies ParamSpecs;

export type RawSettings = Params<typeof RAW_FRAME_OPTIONS>;

/** What to draw, and how to read a frame from the result. The framebuffer may be reused once `read` returns. */
interface Conversion extends Still {
  read(framebuffer: Framebuffer, buffers?: SpareBuffers): Promise<RawFrame>;
}

/** The last one for each image, so that a run of frames is planned once. */
const conversions = new WeakMap<Recipe, { key: string; conversion: Conversion }>();

const SRGB = { primaries: 'bt709', transfer: 'iec61966-2-1', matrix: 'rgb', fullRange: true } as const;

function conversionOf(context: Context, image: Recipe, settings: RawSettings): Conversion {
  const { format, matrix, fullRange } = settings;
  const picture = inFrame(image, settings);
  const shape = { format, codedWidth: picture.size[0], codedHeight: picture.size[1] };
  if (format === 'RGBA') {
    return {
      // It needs a capture's step to straight alpha.
      ...planStill(context, ownStage(picture) ?? picture, {}),
      async read({ texture }, buffers = new SpareBuffers()) {
        const stride = 4 * shape.codedWidth;
        const data = buffers.take(stride * shape.codedHeight);
        await readInto(context, texture, data);
        return { ...shape, data, layout: [{ offset: 0, stride }], colorSpace: { ...SRGB } };
      },
    };
  }
  // Players show either standard's colours as sRGB. Some encoders take the matrix from the other two tags.
  const colorSpace = { primaries: matrix, transfer: matrix, matrix, fullRange } as VideoColorSpaceInit;
  const root = packYuv(picture, format, matrix, fullRange);
  const staging = new SpareBuffers(2);
  return {
    root,
    plan: context.renderer.planFor([root]),
    async read({ texture }, buffers = new SpareBuffers()) {
      const words = new Uint32Array(staging.take(16 * root.size[0] * root.size[1]).buffer);
      await readInto(context, texture, words);
      const planes = toPlanes(words, picture.size, format, buffers.take);
      staging.give(words.buffer);
      return { ...shape, ...planes, colorSpace };
    },
  };
}

function readInto({ gpu: { device } }: Context, texture: Texture, pixels: PixelArray): Promise<void> {
  const reading = readTexture(device, texture, pixels);
  device.yield();
  return reading;
}

/**
 * Reads a node as the graph stands now. `settle` gives the settings once the picture is known. Unlike a
 * capture, it refuses a scene with a failed layer, which may be the one that hid something.
 */
export function readFrame(
  node: BaseNode,
  settle: (image: Recipe) => RawSettings,
  buffers?: SpareBuffers,
): Promise<RawFrame> {
  return readAsItStands(
    node,
    ({ image }) => image,
    async (context, image, lasts) => {
      const settings = settle(image);
      const key = JSON.stringify(settings);
      const known = conversions.get(image);
      const conversion = known?.key === key ? known.conversion : conversionOf(context, image, settings);
      conversions.set(image, { key, conversion });
      const { plan, root } = conversion;
      propagateVersions(plan);
      const reading = Run.once(context.gpu, plan, root, undefined, ({ framebuffer }, complete) =>
        complete
          ? onceDrawn(context.gpu.device, framebuffer, () => conversion.read(framebuffer, buffers))
          : undefined,
      );
      forgetResults(context, root, lasts ? image : undefined);
      if (reading) return reading;
      throw new FramepipeError(
        'SHADER_FAILED',
        `A scene above ${node.name} has a layer that failed. The context's error event names it.`,
      );
    },
  );
}

/** One frame of any node as RGBA, I420 or NV12, as the graph stands at this call. */
export function captureFrame(
  node: GraphNode,
  { signal, ...options }: RawFrameOptions & Abortable = {},
): Promise<RawFrame> {
  return abortable(signal, async () => {
    const settings = checkOptions('captureFrame', RAW_FRAME_OPTIONS, options);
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
  const conversion = conversionOf(context, image, settings);
  return {
    kind: 'target',
    recipe: conversion.root,
    everyFrame: true,
    receive: (framebuffer, time) => receive((buffers) => conversion.read(framebuffer, buffers), time),
  };
}
