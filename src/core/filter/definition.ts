import type { Size } from '../../base/geometry.js';
import type { WorkingSpace } from '../../media/color/gamut.js';
import type { Sampling } from '../gpu/gl-state.js';
import type { Params, ParamSpecs } from '../../base/params.js';
import type { AlphaMode, Recipe, Rescaling, Uniforms } from '../recipe/recipe.js';
import type { HistoryBuffer } from '../recipe/history-buffer.js';
import type { HistoryOutput } from '../render/output.js';

/** A value, or a function that derives it from the parameters and the inputs. */
export type Derived<Specs extends ParamSpecs, Value> =
  // Typed as a method, as `uniforms` and `build` are, so that every filter is assignable to plain `Filter`.
  Value | { derive(params: Params<Specs>, inputs: Images): Value }['derive'];

/** A filter's inputs, in order. Typed so that the usual ones destructure without a check. */
export type Images = readonly [Recipe, Recipe, Recipe, Recipe, ...Recipe[]];

interface BaseDefinition<Specs extends ParamSpecs> {
  /** What errors, `explain` and presets call the filter. */
  readonly name: string;
  /** Its TypeScript types, validation and uniforms all follow from these. */
  readonly params?: Specs;
}

/** How a {@link StageDefinition} reads one input. */
export interface InputDefinition<Specs extends ParamSpecs> {
  /**
   * How far from this pixel the input is read, in full-size pixels; `Infinity` for anywhere. With it the
   * GLSL calls `name(uv)`. Without it `name` is this pixel's value, and the filter above can fuse in.
   */
  readonly reach?: Derived<Specs, number>;
  /** Default linear, and clamped to the edge. */
  readonly sampling?: Partial<Sampling>;
}

/** A filter that is one GLSL function. */
export interface StageDefinition<Specs extends ParamSpecs> extends BaseDefinition<Specs> {
  /** By their names in GLSL, in order. Defaults to one, `image`. */
  readonly inputs?: Readonly<Record<string, InputDefinition<Specs>>>;
  /** In full-size pixels. Defaults to the first input's. */
  readonly size?: Derived<Specs, Size>;
  /** Default `kept`. */
  readonly alpha?: AlphaMode;
  /** Whether the result always has alpha 1, which spares conversions below. */
  readonly opaque?: Derived<Specs, boolean>;
  /** Default `onDisplay`, or `never` if an input has a reach. */
  readonly rescaling?: Rescaling;
  /** Defaults to the parameters themselves. Work out here whatever is the same for every pixel. */
  uniforms?(params: Params<Specs>, inputs: Images): Uniforms;
  /** Top-level GLSL. Its names are this filter's alone, and it sees the parameters, the inputs and `uv`. */
  readonly helpers?: readonly string[];
  /** The function's body. Depend only on choices here, never on numbers: each different text is compiled. */
  readonly glsl: Derived<Specs, string>;
}

/** The third argument of a definition's `build`. */
export interface BuildTools {
  /** Runs another filter as a part of this one. */
  readonly apply: <Specs extends ParamSpecs>(
    filter: { readonly definition: FilterDefinition<Specs, unknown> },
    params: Partial<Params<Specs>>,
    ...inputs: Recipe[]
  ) => Recipe;
  /** The size that the caller asked for. A result of another size is scaled to it. */
  readonly outputSize: Size | undefined;
  /** The context's, which the inputs are in. */
  readonly colorSpace: WorkingSpace;
  /** The context's. With `unorm8`, the inputs lie within 0…1. */
  readonly precision: 'unorm8' | 'float16';
  /** @internal The filter's buffers, which outlive the build, and what this build has asked of them. */
  readonly histories: { readonly buffers: HistoryBuffer[]; asked: number; readonly outputs: HistoryOutput[] };
}

/** A filter made of several steps. */
export interface GroupDefinition<Specs extends ParamSpecs, Result> extends BaseDefinition<Specs> {
  /** Default 1. */
  readonly inputCount?: number;
  /** Returns the output, or the output and the image whose numbers `decode` reads. It must be pure. */
  build(params: Params<Specs>, inputs: Images, tools: BuildTools): Recipe | { image: Recipe; data: Recipe };
  /** Turns the RGBA values of `data` into what `measure` gives. The sizes are those of `data`. */
  decode?(values: Float32Array, size: Size, params: Params<Specs>, fullSize: Size): Result;
}

/** What {@link defineFilter} takes: one GLSL function, or several steps. */
export type FilterDefinition<Specs extends ParamSpecs, Result = never> =
  StageDefinition<Specs> | GroupDefinition<Specs, Result>;

export function inputCountOf<Specs extends ParamSpecs>(definition: FilterDefinition<Specs, unknown>): number {
  if ('build' in definition) return definition.inputCount ?? 1;
  return definition.inputs ? Object.keys(definition.inputs).length : 1;
}
