import { dithered } from '../../base/dither.js';
import { FramepipeError } from '../../base/errors.js';
import {
  exceedsLimits,
  MAX_PIXELS,
  MAX_SIDE,
  scaleSize,
  UNIT_RECT,
  wholeRect,
  type Rect,
  type Size,
} from '../../base/geometry.js';
import type { Framebuffer } from '../gpu/framebuffer-cache.js';
import type { Blend, Sampling } from '../gpu/gl-state.js';
import type { RenderFormat } from '../gpu/texture-format.js';
import { downsampled } from './downsample.js';
import { windowMap, type Rotation } from './mapping.js';
import {
  scaleOf,
  type AlphaMode,
  type AnyRecipe,
  type Composite,
  type Content,
  type Edge,
  type Geometry,
  type Reach,
  type Read,
  type Recipe,
  type Rescaling,
  type Stage,
  type Stored,
  type Uniforms,
} from './recipe.js';
import { copyUniforms } from './uniform.js';

/** An input of a step, and how it is read. */
export interface ReadOptions {
  readonly image: Recipe;
  /** The part of the input, in 0…1, that lies over the output. A negative side flips it. */
  readonly window?: Rect;
  readonly rotation?: Rotation;
  /** Mirrors left to right, after `rotation`. */
  readonly flip?: boolean;
  readonly edge?: Edge;
  /** @internal How many pixels the parts of a packed frame have already run into each other. */
  readonly bleed?: number;
  /** Makes the input a function, `name(uv)`, instead of this pixel's value. */
  readonly reach?: Reach;
  /** Default linear, and clamped to the edge. */
  readonly sampling?: Partial<Sampling>;
}

/** One step of a filter, for {@link draw}. */
export interface DrawOptions {
  /** What `explain` and errors call the step. */
  readonly name: string;
  /** By their names in GLSL, in order. */
  readonly inputs?: Readonly<Record<string, Recipe | ReadOptions>>;
  /** In drawn pixels. Default: what follows from `fullSize`, or else the first input's. */
  readonly size?: Size;
  /** In full-size pixels. Default: what follows from `size`, or else the first input's. */
  readonly fullSize?: Size;
  /** The body of the function. Without it the first input is copied. */
  readonly glsl?: string;
  /** Top-level GLSL that the function calls. Its names are this step's alone, and it sees what the function sees. */
  readonly helpers?: readonly string[];
  /** By their names in GLSL. */
  readonly uniforms?: Uniforms;
  /** Default `kept`. */
  readonly alpha?: AlphaMode;
  /** Whether the result always has alpha 1, which saves conversions below. Known already for `kept`. */
  readonly opaque?: boolean;
  /** Default `onDisplay`, or `never` if an input has a reach. */
  readonly rescaling?: Rescaling;
  /** Gives the step a framebuffer of this format, whatever the context's precision. */
  readonly format?: RenderFormat;
  /** With this or `blend`, the step is drawn onto transparent black and nothing fuses onto it. */
  readonly geometry?: Geometry;
  /** How overlapping primitives combine. */
  readonly blend?: Blend;
}

/** Describes one step of a filter. Nothing is drawn until a sink needs it. */
export function draw(options: DrawOptions): Recipe {
  const stage = createStage(options);
  const { blend, geometry, format } = options;
  if (!geometry && !blend) return stage;
  const { name, size, fullSize } = stage;
  const content = stage.content === 'data' ? 'data' : 'premultiplied';
  const layers = [{ stage, at: wholeRect(size), blend }];
  return composite({ name, size, fullSize, content, format, layers, background: [0, 0, 0, 0] });
}

export function composite(fields: Omit<Composite, 'kind'>): Composite {
  return { kind: 'composite', ...fields };
}

export function stored(fields: Omit<Stored, 'kind' | 'fullSize'> & Partial<Recipe>): Stored {
  return { kind: 'stored', fullSize: fields.size, ...fields };
}

/** The image in a framebuffer that the caller holds. */
export function storedIn(framebuffer: Framebuffer, name: string, content: Content): Stored {
  const provider = { fetch: () => framebuffer.retain() };
  return stored({ name, size: framebuffer.texture.size, content, provider });
}

/** The image as one that the engine draws, for handing on: a source's own texture may hold anything. */
export function drawn(image: Recipe): Recipe {
  return (image as AnyRecipe).kind === 'stored' ? createStage({ name: 'copy', inputs: { image } }) : image;
}

// A glow has colour above its alpha. Straight alpha cannot say that, so alpha rises to meet it.
const UNPREMULTIPLY = `vec4 color = clamp(image, 0.0, 1.0);
float alpha = max(max(color.r, color.g), max(color.b, color.a));
return alpha < 0.5 / 255.0 ? vec4(0.0) : vec4(color.rgb / alpha, alpha);`;

/** The last stage of a capture, which `explain` and `prepare` must know too. By default it gives straight alpha. */
export function captureStage(image: Recipe, options: Partial<DrawOptions> = {}, fromFloats = false): Stage {
  const step = { glsl: image.content === 'premultiplied' ? UNPREMULTIPLY : undefined, ...options };
  if (fromFloats && image.content !== 'data') Object.assign(step, dithered(step.size ?? image.size, step));
  return createStage({ name: 'capture', inputs: { image }, format: 'rgba8', alpha: 'data', ...step });
}

export function createStage(
  options: DrawOptions & Pick<Stage, 'presents' | 'repeatable' | 'backdrop' | 'origins'>,
): Stage {
  const { name, glsl, helpers = [], uniforms = {}, format, geometry, presents } = options;
  const wanted = Object.entries(options.inputs ?? {}).map(([key, input]) => toRead(key, input));
  const first = wanted[0]?.recipe;
  const { size, fullSize } = sizesOf(options, first);
  const alpha = glsl === undefined ? 'premultiplied' : (options.alpha ?? 'kept');
  const reads = wanted.map((read) =>
    read.reach === undefined && !read.sampling ? downsampled(read, size, presents) : read,
  );
  const sampled = reads.some((read) => read.reach !== undefined);
  const rescaling = options.rescaling ?? (glsl === undefined ? 'always' : sampled ? 'never' : 'onDisplay');
  const content = contentOf(options, alpha, first);
  // With no spread, every stage has one shape, which keeps the code that walks them fast.
  return {
    kind: 'stage',
    name,
    size,
    fullSize,
    content,
    glsl,
    helpers,
    alpha,
    reads,
    uniforms: copyUniforms(uniforms),
    rescaling,
    format,
    geometry,
    presents,
    repeatable: options.repeatable,
    backdrop: options.backdrop,
    origins: options.origins,
  };
}

function toRead(name: string, input: Recipe | ReadOptions): Read {
  const { image, window, rotation, flip, edge, bleed, reach, sampling }: ReadOptions =
    'kind' in input ? { image: input as Recipe } : (input as ReadOptions);
  const map = window || rotation || flip ? windowMap(window ?? UNIT_RECT, rotation, flip) : undefined;
  return { name, recipe: image as AnyRecipe, map, edge, bleed, reach, sampling };
}

function sizesOf(options: DrawOptions, first: Recipe | undefined): { size: Size; fullSize: Size } {
  const scale = first ? scaleOf(first) : 1;
  const fullSize = options.fullSize ?? (options.size ? scaleSize(options.size, 1 / scale) : first?.fullSize);
  const size = options.size ?? (options.fullSize ? scaleSize(options.fullSize, scale) : first?.size);
  if (!size || !fullSize || !size.every((side) => Number.isInteger(side) && side > 0)) {
    throw new FramepipeError(
      'INVALID_FILTER',
      `${options.name} has no valid size. Give it whole, positive numbers.`,
    );
  }
  if (exceedsLimits(size)) {
    throw new FramepipeError(
      'TOO_LARGE',
      `${options.name} would be ${size.join('×')}. Keep it within ${MAX_SIDE} pixels a side and ${MAX_PIXELS} in all.`,
    );
  }
  return { size, fullSize };
}

function contentOf({ glsl, opaque }: DrawOptions, alpha: AlphaMode, first: Recipe | undefined): Content {
  if (alpha === 'data') return 'data';
  if (opaque) return 'opaque';
  if (glsl === undefined || alpha === 'kept') return first?.content ?? 'opaque';
  return first?.content === 'data' ? 'data' : 'premultiplied';
}
