import { sameNumbers, type Size } from '../../base/geometry.js';
import { checkOptions, type ParamSpec } from '../../base/params.js';
import { draw, GENERATOR_SIZE, type FilterFactory, type Recipe } from '../../core/index.js';
import { historyOf } from '../../filters/temporal/history.js';
import { NODE } from '../../scene/specs.js';
import { readSource } from '../glsl/source.js';
import { checkEntry, translate } from '../glsl/translate.js';
import { ANYTHING, defineImported, NAME } from '../imported-filter.js';
import { readsThroughBuiltIns } from '../lookups.js';
import { blank, bufferLike, drawPass, PREMULTIPLY, usesName, valuesUsedBy, type Value } from '../pass.js';
import { dateFrom, TIME, timingOf, type Timing } from '../timing.js';
import { buffersOf } from './buffers.js';
import { withFloatLiterals } from './desktop.js';
import { readHeader } from './header.js';
import { controlOf } from './inputs.js';
import { programsOf } from './programs.js';

/** For {@link fromIsf}. */
export interface IsfOptions {
  /** What errors, `explain` and presets call the filter. Default `isf`. */
  name?: string;
  /** The text of the `.vs` file beside it, if there is one. */
  vertex?: string;
}

/**
 * Makes a filter factory of an [ISF](https://isf.video) file, of version 1 or 2. Its inputs are the file's images, in
 * order, and the file's other inputs are its parameters. An `IMPORTED` image is a parameter that takes a node. If
 * the shader uses `TIME`, the parameter `time` overrides the frame's.
 */
export function fromIsf(fragment: string, options: IsfOptions = {}): FilterFactory {
  const { name = 'isf', vertex } = checkOptions('fromIsf', { name: NAME, vertex: ANYTHING }, options);
  const source = readSource(name, 'GLSL', fragment);
  const header = readHeader(source);
  const images = header.inputs.filter(({ TYPE }) => TYPE === 'image').map(({ NAME }) => NAME);
  const controls = new Map(
    header.inputs.flatMap((input) =>
      input.TYPE === 'image' ? [] : [[input.NAME, controlOf(input, header.refuse)]],
    ),
  );
  const buffers = buffersOf(header, [...controls.keys()]);

  const floats = header.inputs.filter(({ TYPE }) => TYPE === 'float').map(({ NAME }) => NAME);
  const texts = [source, ...(vertex === undefined ? [] : [readSource(name, 'vertex GLSL', vertex)])]
    .map((each) => translate(each))
    .map((text) => ({ ...text, glsl: withFloatLiterals(text.glsl, floats) }));
  for (const text of texts) checkEntry([text], 'main', 'void main()');
  const programs = programsOf(texts[0]!, texts[1]);
  const uses = (each: string): boolean => usesName({ texts }, each);
  const pointwise =
    !programs.vertex &&
    !buffers.size &&
    !uses('IMG_PIXEL') &&
    !uses('IMG_NORM_PIXEL') &&
    !readsThroughBuiltIns(texts[0]!.glsl);

  const hasTime = uses('TIME') && !controls.has('time');
  const params: Record<string, ParamSpec> = hasTime ? { time: TIME } : {};
  controls.forEach(({ spec }, control) => (params[control] = spec));
  for (const imported of header.imported) params[imported] = NODE;

  return defineImported({
    name,
    params,
    inputCount: images.length,
    build(given, inputs, tools) {
      const clock = inputs.at(0);
      const output = tools.outputSize ?? clock?.fullSize ?? GENERATOR_SIZE;
      const controlled: Record<string, Value> = {};
      controls.forEach(({ toValue }, control) => (controlled[control] = toValue(given[control])));
      const sizeOf = (target: string): Size =>
        buffers.get(target)!.sizeFor(output, (control) => Number(controlled[control]![1]));

      const bound = new Map<string, Recipe>(images.map((image, index) => [image, inputs[index]!]));
      header.imported.forEach((image, index) =>
        bound.set(image, inputs[(images.length || 1) + index] ?? blank()),
      );
      const histories = new Map(
        [...buffers.values()]
          .filter(({ persistent }) => persistent)
          .map(({ name }) => [name, historyOf(tools, bufferLike(sizeOf(name), clock))]),
      );
      for (const target of buffers.keys()) bound.set(target, histories.get(target)?.image ?? blank());
      const timing = timingOf(tools, hasTime ? (given.time as number) : undefined, [...histories.values()]);

      let last!: Recipe;
      header.passes.forEach(({ TARGET }, index) => {
        const buffer = buffers.get(TARGET ?? '');
        const size = buffer ? sizeOf(buffer.name) : output;
        const isResult =
          index === header.passes.length - 1 && !buffer?.persistent && sameNumbers(size, output);
        last = drawPass({
          ...programs,
          name: isResult || !buffer ? name : `${name} ${buffer.name}`,
          size,
          clock,
          pointwise,
          images: [...bound]
            .filter(([image]) => uses(image))
            .map(([image, recipe]) => ({ name: image, image: recipe })),
          values: valuesUsedBy([{ texts }], { ...builtIns(index, timing, bound), ...controlled }),
          result: isResult || !buffer ? 'straight' : buffer.float ? 'rgba32f' : 'rgba8',
        });
        if (buffer && !isResult) bound.set(buffer.name, last);
      });
      histories.forEach((history, target) => history.record(bound.get(target)!));
      return last.content === 'data' ? asPicture(name, last, output, clock) : last;
    },
  });
}

function builtIns(pass: number, timing: Timing, images: ReadonlyMap<string, Recipe>): Record<string, Value> {
  const values: Record<string, Value> = {
    PASSINDEX: ['int', String(pass)],
    RENDERSIZE: ['vec2', 'host_resolution'],
    isf_FragNormCoord: ['vec2', 'host_position'],
    vv_FragNormCoord: ['vec2', 'host_position'],
    TIME: ['float', timing.time],
    TIMEDELTA: ['float', timing.delta],
    FRAMEINDEX: ['int', timing.index],
    DATE: ['vec4', ...dateFrom(1)],
  };
  // The specification leaves these to the host, but files use them.
  images.forEach(({ fullSize }, image) => {
    values[`_${image}_imgSize`] = ['vec2', fullSize];
    values[`_${image}_imgRect`] = ['vec4', [0, 0, ...fullSize]];
    values[`_${image}_flip`] = ['bool', 'false'];
  });
  return values;
}

/** The last pass drew into a buffer, whose numbers are straight colour. */
function asPicture(name: string, buffer: Recipe, fullSize: Size, clock: Recipe | undefined): Recipe {
  const { size } = bufferLike(fullSize, clock);
  const sampling = sameNumbers(size, buffer.size) ? undefined : ({ filter: 'linear-float' } as const);
  return draw({
    name,
    size,
    fullSize,
    // A first input of data would make the result data too.
    inputs: { blank: blank(size), host_color: { image: buffer, sampling } },
    alpha: 'premultiplied',
    glsl: PREMULTIPLY,
  });
}
