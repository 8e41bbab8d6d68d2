import { FramepipeError, show } from '../base/errors.js';
import {
  liesWithin,
  sameNumbers,
  sizeOf,
  toUv,
  UNIT_RECT,
  type Color,
  type Rect,
  type Size,
} from '../base/geometry.js';
import { nextMessage } from '../base/tasks.js';
import { convertSpace } from '../color/convert.js';
import { captureStage, type BaseNode, type DrawOptions, type Recipe, type Stored } from '../core/index.js';
import type { WorkingSpace } from '../media/color/gamut.js';
import { enlargedFor } from './letterbox.js';
import type { ByteProvider } from './originals.js';
import type { PixelArray } from './read-texture.js';
import { conversionFor, drawAndRead, withSnapshot, type Choose, type Subject } from './readback.js';

/** How an image is turned into the RGBA values that are read back. */
export interface ReadbackOptions {
  readonly premultiplied?: boolean;
  readonly size?: Size;
  readonly region?: Rect;
  /** Flattens the image onto this colour. */
  readonly matte?: Color;
  /** Reads the values as they are, in 32-bit floats. */
  readonly float?: boolean;
  /** Reads two channels of straight colour as 16-bit words, each with its high byte first. */
  readonly words?: 'rg' | 'ba';
  /** Default: the context's. */
  readonly colorSpace?: WorkingSpace;
  /** Reads the node as displays see it. */
  readonly preview?: boolean;
  /** Gives the array for an image of this size. By default it is a new one. */
  readonly arrayFor?: (size: Size) => PixelArray;
}

interface Values {
  readonly size: Size;
  readonly fullSize: Size;
  /** RGBA, top row first. Floats if they were asked for. */
  readonly values: PixelArray;
  /** Whether that is known without a look at them. */
  readonly opaque: boolean;
}

export function readNode(node: BaseNode, options: ReadbackOptions, choose?: Choose): Promise<Values> {
  return withSnapshot(node, (subject) => readImage(subject, options), choose, options.preview);
}

export async function readImage(
  subject: Subject,
  { arrayFor, ...options }: ReadbackOptions,
): Promise<Values> {
  const root = conversionFor(subject, options, () => rootFor(subject, options));
  const { size, fullSize } = root;
  const values = arrayFor?.(size) ?? new (options.float ? Float32Array : Uint8Array)(4 * size[0] * size[1]);
  const bytes = unchangedBytes(subject, options, size);
  if (bytes) values.set(bytes);
  // With no draw to wait for, a run of captures would never let the task end.
  await (bytes ? nextMessage() : drawAndRead(subject, root, values, { partial: !!options.region }));
  return { size, fullSize, values, opaque: root.content === 'opaque' };
}

/** A picture's own bytes, if drawing it would only give them back. */
function unchangedBytes(
  { context, image }: Subject,
  options: ReadbackOptions,
  size: Size,
): Uint8Array | undefined {
  const { region, float, words, colorSpace = context.colorSpace } = options;
  const isConverted = region || float || words || colorSpace !== context.colorSpace;
  if (isConverted || image.content !== 'opaque' || !sameNumbers(size, image.size)) return;
  const provider: ByteProvider | undefined = (image as Partial<Stored>).provider;
  return provider?.bytes;
}

function rootFor({ context, image: own }: Subject, options: ReadbackOptions): Recipe {
  const { region, size = region && sizeOf(region), colorSpace = context.colorSpace } = options;
  if (region && !(region.every(Number.isInteger) && liesWithin(region, own.size))) {
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `region is ${show(region)}. It must be whole pixels inside the ${own.size.join('×')} image.`,
    );
  }
  const window = region && toUv(region, own.size);
  const [, , across, down] = window ?? UNIT_RECT;
  const detailed = size ? enlargedFor(own, [size[0] / across, size[1] / down], true) : own;
  const image = convertSpace(detailed, context.colorSpace, colorSpace);
  const step: Partial<DrawOptions> = {
    size,
    inputs: { image: { image, window, edge: 'crop' } },
    format: options.float ? 'rgba32f' : 'rgba8',
    ...(options.words ? wordsStep(options) : alphaStep(image, options)),
  };
  return captureStage(image, step, context.precision === 'float16' && !options.float && !options.words);
}

function alphaStep(
  { content }: Recipe,
  { premultiplied, matte, float }: ReadbackOptions,
): Partial<DrawOptions> {
  if (!matte || content === 'opaque') return premultiplied || float ? { glsl: undefined } : {};
  const glsl = 'return image + vec4(matte, 1.0) * (1.0 - image.a);';
  return { alpha: 'premultiplied', opaque: true, uniforms: { matte: matte.slice(0, 3) }, glsl };
}

/** As in bytes, alpha rises to meet a glow. */
function wordsStep({ words, matte }: ReadbackOptions): Partial<DrawOptions> {
  const glsl = `vec4 color = clamp(image + matte * (1.0 - image.a), 0.0, 1.0);
    float alpha = max(max(color.r, color.g), max(color.b, color.a));
    vec2 pair = floor(vec4(color.rgb / max(alpha, 1e-9), alpha).${words} * 65535.0 + 0.5), high = floor(pair / 256.0);
    return vec4(high, pair - 256.0 * high).xzyw / 255.0;`;
  return { glsl, uniforms: { matte: matte ? [...matte.slice(0, 3), 1] : [0, 0, 0, 0] } };
}
