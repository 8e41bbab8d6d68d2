import type { mat2d } from 'gl-matrix';
import type { Color, Rect, Size } from '../../base/geometry.js';
import type { Primitive } from '../gpu/device.js';
import type { Framebuffer, FramebufferCache } from '../gpu/framebuffer-cache.js';
import type { Blend, Depth, Sampling } from '../gpu/gl-state.js';
import type { RenderFormat } from '../gpu/texture-format.js';
import type { Version } from './version.js';

/**
 * How to make an image: immutable data that names no GPU object. Nodes describe themselves as recipes, and the
 * planner sees nothing else. A filter's `build` passes them on.
 */
export interface Recipe {
  /** In drawn pixels. Smaller than `fullSize` in a reduced preview. */
  readonly size: Size;
  /** In full-size pixels. */
  readonly fullSize: Size;
  readonly content: Content;
}

/** `opaque` is premultiplied colour known to have alpha 1. `data` is not colour and is never converted. */
export type Content = 'opaque' | 'premultiplied' | 'data';

/** What every recipe really is. */
export type AnyRecipe = Stored | Stage | Composite;

/** The pixels `area` of a recipe's image. Whoever is handed one releases its framebuffer. */
export interface Patch {
  readonly framebuffer: Framebuffer;
  readonly area: Rect;
}

/** The owner of some stored images, which a run asks for their textures. */
export interface TextureProvider {
  /** For images that change. */
  readonly version?: Version;
  /** The same token for all that one moving source renews together. Stills have none. */
  readonly origin?: object;
  /** It holds no texture, so the engine keeps what it gives as it keeps a result. */
  readonly unowned?: boolean;
  /** Gives a reference to the whole image, or to just its `area`. */
  fetch(image: Stored, cache: FramebufferCache, area: Rect): Framebuffer | Patch;
}

/** An image that is not drawn: an uploaded picture, a video plane, a past frame. */
export interface Stored extends Recipe {
  readonly kind: 'stored';
  readonly name: string;
  readonly provider: TextureProvider;
  /** Which of its provider's images it is. */
  readonly plane?: number;
}

/**
 * The alpha in which a GLSL function works.
 * - `kept`: sees straight colour and returns a `vec3`. The first input's alpha passes through.
 * - `straight`, `premultiplied`: sees and returns a `vec4` of that kind.
 * - `data`: sees what is stored and returns a `vec4` that is not a colour.
 */
export type AlphaMode = 'kept' | 'straight' | 'premultiplied' | 'data';

/**
 * Where a stage may run on its reader's pixel grid instead of its own, which interpolates its inputs
 * rather than its result: `always` if it is linear, `onDisplay` if the difference is harmless on screen.
 */
export type Rescaling = 'always' | 'onDisplay' | 'never';

/**
 * A number is a `float`; 2, 3 or 4 numbers are a vector; 9 or 16 are a column-major matrix. A `list` is
 * read as `name(i)`, four numbers at a time. A function gives a `float` afresh for each draw.
 */
export type Uniform =
  | number
  | boolean
  | ArrayLike<number>
  | { readonly list: ArrayLike<number> }
  | ((frame: { readonly time: number }) => number);

/** Values for a GLSL function, by their names in it. */
export type Uniforms = Readonly<Record<string, Uniform>>;

/** How far a freely sampled input is read: so many of its own pixels, or from which part (in 0…1) for which. */
export type Reach = number | ((area: Rect) => Rect);

/** One input of a stage. */
export interface Read {
  readonly name: string;
  readonly recipe: AnyRecipe;
  /** From the stage's 0…1 coordinates to the input's. Without it they are the same. */
  readonly map?: mat2d;
  readonly edge?: Edge;
  readonly bleed?: number;
  /** Without it the input is read once, at this pixel. */
  readonly reach?: Reach;
  readonly sampling?: Partial<Sampling>;
}

/**
 * What lies beyond a window. `crop`: more of the same picture, which must not show. `packed`: something
 * unrelated, so even a chroma sample that straddles the border is avoided.
 */
export type Edge = 'crop' | 'packed';

/** A vertex stage of the author's own. */
export interface Geometry {
  /** Returns a `vec4` position whose x and y span the output from 0 to 1. It may set `uv` and `carried`. */
  readonly glsl: string;
  readonly primitive: Primitive;
  readonly vertices: number;
  /** Makes `carried` an array of so many `vec4`. */
  readonly carries?: number;
  /** @internal It only leaves pixels out: each that it covers reads just where it would without it. */
  readonly onlyMasks?: boolean;
  /** Defaults to the step's. */
  readonly helpers?: readonly string[];
}

/** One GLSL function. */
export interface Stage extends Recipe {
  readonly kind: 'stage';
  readonly name: string;
  /** Without it the stage copies its first input. */
  readonly glsl?: string;
  readonly helpers: readonly string[];
  readonly alpha: AlphaMode;
  readonly reads: readonly Read[];
  readonly uniforms: Uniforms;
  readonly rescaling: Rescaling;
  /** A source's conversion, which is repeated in every reader rather than stored. */
  readonly repeatable?: boolean;
  /** It only puts its input on show, so `onDisplay` stages may run at its resolution. */
  readonly presents?: boolean;
  /** Forces a framebuffer of this format. */
  readonly format?: RenderFormat;
  readonly geometry?: Geometry;
  /** For errors in helpers that were translated, line for line: what the author calls each, and wrote. */
  readonly origins?: ReadonlyMap<string, readonly [part: string, text: string]>;
  /** Its GLSL sees, as `backdrop`, what the layers before it left at this pixel. */
  readonly backdrop?: boolean;
}

export interface Layer {
  readonly stage: Stage;
  /** The whole pixels that it covers. They may reach outside the image. */
  readonly at: Rect;
  readonly blend?: Blend;
  readonly depth?: Depth;
  /** If it fails it is skipped, for displays alone: it may be the layer that hid something. */
  readonly skippable?: boolean;
}

/** Several draws into one image. */
export interface Composite extends Recipe {
  readonly kind: 'composite';
  readonly name: string;
  /** Premultiplied. Left out when the layers cover everything. */
  readonly background?: Color;
  /** The layers cover everything, so the background shows only if one of them fails. */
  readonly covered?: boolean;
  readonly layers: readonly Layer[];
  readonly format?: RenderFormat | 'rgba32ui';
}

export function inputsOf(image: Recipe): AnyRecipe[] {
  const recipe = image as AnyRecipe;
  if (recipe.kind === 'stage') return recipe.reads.map((read) => read.recipe);
  return recipe.kind === 'composite' ? recipe.layers.map((layer) => layer.stage) : [];
}

/** Drawn pixels for each full-size pixel: below 1 in a reduced preview. */
export function scaleOf({ size, fullSize }: Recipe): number {
  return Math.max(...size) / Math.max(...fullSize);
}
