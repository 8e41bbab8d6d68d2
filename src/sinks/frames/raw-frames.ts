import { abortable, type Abortable } from '../../core/abort.js';
import type { Context } from '../../core/context.js';
import type { GraphNode } from '../../core/graph/node.js';
import type { Vertex } from '../../core/graph/vertex.js';
import { checkOptions, type Params, type ParamSpecs } from '../../core/params.js';
import { readNode } from '../../core/read-still.js';
import type { Recipe } from '../../core/recipe/recipe.js';
import type { TargetOutput } from '../../core/render/output.js';
import { checkNode, planStill } from '../../core/still.js';
import { framed, FRAMING, type Framing } from './framing.js';
import { packYuv, toPlanes } from './yuv-packing.js';

export type RawFormat = 'RGBA' | 'I420' | 'NV12';

/** How colour is coded as YUV. */
export interface YuvCoding {
  /** Default `bt709`. `smpte170m` is BT.601. */
  matrix?: 'bt709' | 'smpte170m';
  /** Default false: luma runs from 16 to 235. */
  fullRange?: boolean;
}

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

/** What to draw, and how to make a frame of its bytes. */
interface Conversion {
  readonly recipe: Recipe;
  toFrame(bytes: Uint8Array<ArrayBuffer>): RawFrame;
}

/** The last one for each image, so that a run of frames is planned once. */
const conversions = new WeakMap<Recipe, { key: string; conversion: Conversion }>();

function conversionOf(image: Recipe, settings: RawSettings): Conversion {
  const { format, matrix, fullRange } = settings;
  const picture = framed(image, settings);
  const [codedWidth, codedHeight] = picture.size;
  const shape = { format, codedWidth, codedHeight };
  if (format === 'RGBA') {
    const colorSpace = {
      primaries: 'bt709',
      transfer: 'iec61966-2-1',
      matrix: 'rgb',
      fullRange: true,
    } as const;
    const layout = [{ offset: 0, stride: 4 * codedWidth }];
    return { recipe: picture, toFrame: (data) => ({ ...shape, data, layout, colorSpace }) };
  }
  // Players show BT.709's curve as they show sRGB's, and many mishandle video that is tagged as sRGB.
  const colorSpace = { primaries: 'bt709', transfer: 'bt709', matrix, fullRange } as const;
  return {
    recipe: packYuv(picture, matrix, fullRange),
    toFrame: (bytes) => ({ ...shape, ...toPlanes(bytes, picture.size, format), colorSpace }),
  };
}

/** Reads a node as the graph stands now. `settle` gives the settings once the picture is known. */
export async function readFrame(node: Vertex, settle: (image: Recipe) => RawSettings): Promise<RawFrame> {
  let conversion!: Conversion;
  const { values } = await readNode(node, {}, ({ image }) => {
    const settings = settle(image);
    const key = JSON.stringify(settings);
    const known = conversions.get(image);
    conversion = known?.key === key ? known.conversion : conversionOf(image, settings);
    conversions.set(image, { key, conversion });
    return conversion.recipe;
  });
  return conversion.toFrame(values as Uint8Array<ArrayBuffer>);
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
  receive: (read: () => Promise<RawFrame>, time: number) => void,
): TargetOutput {
  const conversion = conversionOf(image, settings);
  const recipe = planStill(context, conversion.recipe, {}).root;
  const [width, height] = recipe.size;
  return {
    kind: 'target',
    recipe,
    everyFrame: true,
    receive: ({ texture }, time) =>
      receive(async () => {
        const { device } = context.gpu;
        const bytes = new Uint8Array(width * height * 4);
        const reading = device.read(texture, bytes);
        device.yield();
        await reading;
        return conversion.toFrame(bytes);
      }, time),
  };
}
