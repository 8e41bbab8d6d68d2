import { sameNumbers, type Size } from '../../base/geometry.js';
import { defaultsOf, withChanges, type Params, type ParamSpecs } from '../../base/params.js';
import { draw, type ReadOptions } from '../recipe/draw.js';
import { patchValues } from '../recipe/patch-uniforms.js';
import { scaleOf, type Recipe, type Stage, type Uniform, type Uniforms } from '../recipe/recipe.js';
import { copyUniforms, sameLayout } from '../recipe/uniform.js';
import type { BuildTools, Derived, FilterDefinition, Images, StageDefinition } from './definition.js';

/** A generator's size when neither it nor its caller gives one. */
export const GENERATOR_SIZE: Size = [256, 256];

/** Turns a definition, with values for its parameters, into recipes. */
export function build<Specs extends ParamSpecs>(
  definition: FilterDefinition<Specs, unknown>,
  params: Params<Specs>,
  inputs: readonly Recipe[],
  shared: Omit<BuildTools, 'apply' | 'outputSize'>,
  outputSize?: Size,
): { image: Recipe; data?: Recipe } {
  if (!('build' in definition))
    return { image: buildStage(definition, params, inputs as Images, outputSize) };

  const apply: BuildTools['apply'] = ({ definition: part }, changes, ...images) => {
    const specs = part.params ?? ({} as NonNullable<typeof part.params>);
    return build(part, withChanges(part.name, specs, defaultsOf(specs), changes), images, shared).image;
  };
  const result = definition.build(params, inputs as Images, { apply, outputSize, ...shared });
  const { image, data } = 'image' in result ? result : { image: result, data: undefined };
  if (!outputSize || sameNumbers(outputSize, image.fullSize)) return { image, data };
  return { image: draw({ name: 'resize', inputs: { image }, fullSize: outputSize }), data };
}

function buildStage<Specs extends ParamSpecs>(
  definition: StageDefinition<Specs>,
  params: Params<Specs>,
  images: Images,
  outputSize: Size | undefined,
): Recipe {
  const derive = <Value>(field: Derived<Specs, Value>): Value =>
    typeof field === 'function'
      ? (field as (params: Params<Specs>, inputs: Images) => Value)(params, images)
      : field;
  const inputs: Record<string, ReadOptions> = {};
  Object.keys(definition.inputs ?? { image: {} }).forEach((name, index) => {
    const { reach, sampling } = definition.inputs?.[name] ?? {};
    const image = images[index]!;
    inputs[name] = {
      image,
      sampling,
      reach: reach === undefined ? undefined : derive(reach) * scaleOf(image),
    };
  });
  const { name, alpha, helpers, rescaling } = definition;
  return draw({
    name,
    alpha,
    helpers,
    rescaling,
    inputs,
    fullSize: outputSize ?? derive(definition.size) ?? (images.length ? undefined : GENERATOR_SIZE),
    opaque: derive(definition.opaque),
    uniforms: definition.uniforms?.(params, images) ?? uniformsOf(definition.params ?? {}, params),
    glsl: derive(definition.glsl),
  });
}

type Tuned = { definition: FilterDefinition<ParamSpecs, unknown>; params: Params<ParamSpecs> };

/** Patches the stage of a pointwise filter whose parameters reach it only as uniforms. Returns false for any other. */
export function retune({ definition: filter, params }: Tuned, images: Images, stage: Stage): boolean {
  if ('build' in filter || filter.inputs || filter.size) return false;
  if (typeof filter.glsl === 'function' || typeof filter.opaque === 'function') return false;
  const given = filter.uniforms?.(params, images);
  const uniforms = given ? copyUniforms(given) : uniformsOf(filter.params ?? {}, params);
  const fits = sameLayout(stage.uniforms, uniforms);
  if (fits) patchValues(stage, uniforms);
  return fits;
}

/** The parameters that GLSL can read as they are. */
export function uniformsOf(specs: ParamSpecs, params: Readonly<Record<string, unknown>>): Uniforms {
  const uniforms: Record<string, Uniform> = {};
  for (const name in specs) {
    const { type } = specs[name]!;
    const value = params[name];
    if (value === undefined || type === 'choice' || type === 'custom' || type === 'points') continue;
    if (type === 'color') uniforms[name] = [...(value as number[]), 1].slice(0, 4);
    else uniforms[name] = type === 'matrix' ? columnsFirst(value as number[][]) : (value as Uniform);
  }
  return uniforms;
}

function columnsFirst(rows: number[][]): number[] {
  return rows[0]!.flatMap((_, column) => rows.map((row) => row[column]!));
}
