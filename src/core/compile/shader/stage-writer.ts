import { FramepipeError, show } from '../../../base/errors.js';
import type { Sampling } from '../../gpu/gl-state.js';
import { SAMPLER } from '../../gpu/program.js';
import type { Draw, Inlined, PlanOptions, Tap } from '../plan/plan.js';
import { limitOf } from '../plan/uv-transform.js';
import type { Geometry, Stage, Uniform } from '../../recipe/recipe.js';
import { isList, numbersOf } from '../../recipe/uniform.js';
import { latest, versionOf } from '../../recipe/version.js';
import { AlphaRules, storesBytes } from './alpha.js';
import { Coordinates } from './coordinates.js';
import { UniformPacker, type Supply } from './uniform-packer.js';
import { declaredIn, identifiersIn, prefixed, stripComments, type SourceText } from './source-text.js';

/** A parameter of a generated function, and what is passed to it. */
type Argument = readonly [type: string, name: string, value: string];

export const carriedType = ({ carries }: Geometry): string => (carries ? `vec4[${carries}]` : 'vec4');

const namesUsedBy = (helpers: readonly string[], glsl: string): Set<string> =>
  identifiersIn(stripComments([glsl, ...helpers].join('\n')));

/** Turns the stages of a draw into functions, and into the statements that call them. */
export class StageWriter {
  readonly packer = new UniformPacker();
  readonly coordinates: Coordinates;
  readonly statements: string[] = [];
  /** One for each tap. */
  readonly samplings: Sampling[];
  /** The variable that holds each value so far. */
  readonly values = new Map<Inlined | Tap, string>();
  private readonly alpha: AlphaRules;
  private names = 0;

  constructor(
    readonly draw: Draw,
    private readonly options: PlanOptions,
    /** The shader that declarations go to at the moment. */
    public source: SourceText,
  ) {
    this.samplings = draw.taps.map(({ sampling }) => sampling);
    this.coordinates = new Coordinates(this.packer, draw.taps, options.partial);
    this.alpha = new AlphaRules(options.float, (helper) => this.source.add(helper));
  }

  /** Emits a stage after its inputs, and returns the variable that holds its stored value. */
  evaluate(inlined: Inlined): string {
    const { stage, inputs, transform } = inlined;
    if (stage.glsl === undefined) return this.valueOf(inputs[0]!);
    const used = namesUsedBy(stage.helpers, stage.glsl);
    const args: Argument[] = [];
    let first: string | undefined;
    stage.reads.forEach(({ name, recipe, reach }, index) => {
      const input = inputs[index]!;
      const carriesAlpha = index === 0 && (stage.alpha === 'kept' || stage.alpha === 'straight');
      if (reach === undefined || carriesAlpha) {
        const value = this.valueOf(input);
        if (index === 0) first = value;
        if (reach === undefined) args.push(['vec4', name, this.alpha.argument(stage, recipe.content, value)]);
      }
      if (used.has(`${name}Uv`))
        args.push([
          'vec2',
          `${name}Uv`,
          this.coordinates.inImage(input.transform, limitOf(input.transform, recipe.size)),
        ]);
    });
    if (used.has('uv')) args.push(['vec2', 'uv', this.coordinates.inImage(transform, transform.crop)]);
    if (stage.geometry) args.push([carriedType(stage.geometry), 'carried', 'fp_carried']);
    if (stage.backdrop) {
      const sampler = this.textureUnit(this.draw.taps.length);
      args.push(['vec4', 'backdrop', `texelFetch(${sampler}, ivec2(gl_FragCoord.xy), 0)`]);
    }

    const call = this.declare(inlined, stage.alpha === 'kept' ? 'vec3' : 'vec4', 'GLSL', stage.glsl, args);
    const clampedByTarget = inlined === this.draw.root && storesBytes(stage, this.options.float);
    return this.assign(this.alpha.result(stage, call, first, clampedByTarget));
  }

  /** An input's stored value at this pixel. */
  private valueOf(input: Inlined | Tap): string {
    const { values, coordinates } = this;
    const read = (tap: Tap): string => this.assign(this.fetch(tap, coordinates.inTexture(tap)));
    if (!values.has(input)) values.set(input, 'stage' in input ? this.evaluate(input) : read(input));
    return values.get(input)!;
  }

  private textureUnit(unit: number): string {
    this.source.add(`uniform sampler2D ${SAMPLER}${unit};`);
    return SAMPLER + unit;
  }

  fetch(tap: Tap, position: string): string {
    const texel = `texture(${this.textureUnit(this.draw.taps.indexOf(tap))}, ${position})`;
    return tap.read.recipe.content === 'opaque' ? `vec4(${texel}.rgb, 1.0)` : texel;
  }

  /**
   * Declares an author's GLSL as a function under a generated name, and returns a call to it. No two stages can
   * clash: their helpers' names get a prefix, their macros are undefined after them, and the rest are parameters.
   */
  declare(
    { stage, inputs }: Inlined,
    type: string,
    part: string,
    glsl: string,
    given: Argument[],
    own = stage.helpers,
  ): string {
    const helpers = [...new Set(own)];
    const used = namesUsedBy(helpers, glsl);
    const args = [...given];
    const readers: [name: string, target: string][] = [];
    const bind = (name: string, current: () => Uniform): void => {
      if (!used.has(name)) return;
      if (isList(current())) readers.push([name, this.listReader(stage, current)]);
      else args.push(this.uniform(stage, name, current));
    };
    for (const name of Object.keys(stage.uniforms)) bind(name, () => latest(stage).uniforms[name]!);
    stage.reads.forEach(({ name, recipe, reach }, index) => {
      const pixel = recipe.fullSize.map((side) => 1 / side);
      bind(`${name}Pixel`, () => pixel);
      bind(`${name}Size`, () => recipe.size);
      if (reach !== undefined && used.has(name))
        readers.push([name, this.sampler(stage, inputs[index] as Tap)]);
    });

    const name = this.name('stage');
    const prefix = `${name}x`;
    const helperText = stripComments(helpers.join('\n'));
    const [declared, mentioned] = [declaredIn(helperText), identifiersIn(helperText)];
    // What helpers see of the parameters is a global copy.
    const shared = args.filter(([, each]) => mentioned.has(each) && !declared.has(each));
    const inHelpers = new Set([...declared, ...shared.map(([, each]) => each)]);
    for (const [, each] of args) declared.delete(each);
    const numbered = (index: number, text: string, names: Set<string>): string =>
      `#line 1 ${index}\n${prefixed(stripComments(text), names, prefix)}`;
    const indexOf = (helper: string): number =>
      this.source.attribute(stage.name, ...(stage.origins?.get(helper) ?? (['helper', helper] as const)));
    const body = this.source.attribute(stage.name, part, glsl);
    const macros = `${helperText}\n${stripComments(glsl)}`.matchAll(/#\s*define\s+(\w+)/g);
    this.source.add(
      [
        ...readers.map(([macro, target]) => `#define ${macro}(x) ${target}(x)`),
        ...shared.map(([kind, each]) => `${kind.replace('inout ', '')} ${prefix}${each};`),
        ...helpers.map((helper) => numbered(indexOf(helper), helper, inHelpers)),
        // A missing return is reported here, so this counts as the author's last line.
        `#line ${glsl.split('\n').length} ${body}\n${type} ${name}(${args.map(([kind, each]) => `${kind} ${each}`).join(', ')}) {`,
        ...shared.map(([, each]) => `${prefix}${each} = ${each};`),
        numbered(body, glsl, declared),
        '}\n#line 1 0',
        ...[...readers.map(([macro]) => macro), ...Array.from(macros, (match) => match[1]!)].flatMap(
          (macro) =>
            (inHelpers.has(macro) ? [macro, prefix + macro] : [macro]).map((each) => `#undef ${each}`),
        ),
      ].join('\n'),
    );
    return `${name}(${args.map(([, , value]) => value).join(', ')})`;
  }

  private uniform(stage: Stage, name: string, current: () => Uniform): Argument {
    const value = current();
    const { packer } = this;
    const version = versionOf(stage);
    const read = (...lengths: number[]): string =>
      packer.vectors(lengths, current as Supply, version).join(', ');
    const length = numbersOf(value)?.length ?? 0;
    if (typeof value === 'boolean') return ['bool', name, `${read(1)} > 0.5`];
    if (typeof value === 'number') return ['float', name, read(1)];
    if (typeof value === 'function')
      return ['float', name, packer.vectors([1], () => (current() as typeof value)(version))[0]!];
    if (length >= 2 && length <= 4) return [`vec${length}`, name, read(length)];
    if (length === 9) return ['mat3', name, `mat3(${read(3, 3, 3)})`];
    if (length === 16) return ['mat4', name, `mat4(${read(4, 4, 4, 4)})`];
    throw new FramepipeError(
      'INVALID_FILTER',
      `Uniform '${name}' of ${stage.name} is ${show(value)}. Give a number, a boolean, 2, 3, 4, 9 or 16 numbers, or { list }.`,
    );
  }

  private listReader(stage: Stage, current: () => Uniform): string {
    const name = this.name('list');
    const elements = (): ArrayLike<number> => numbersOf(current())!;
    this.source.add(
      `vec4 ${name}(int i) { return ${this.packer.list(elements().length, elements, versionOf(stage))}; }`,
    );
    return name;
  }

  /** A function that reads a freely sampled input at whole-image coordinates. */
  private sampler(stage: Stage, tap: Tap): string {
    const name = this.name('sample');
    const position = this.coordinates.toTexture(tap, 'uv');
    const value = this.alpha.argument(stage, tap.read.recipe.content, this.fetch(tap, position));
    this.source.add(`vec4 ${name}(vec2 uv) { return ${value}; }`);
    return name;
  }

  private assign(value: string): string {
    const name = this.name('value');
    this.statements.push(`vec4 ${name} = ${value};`);
    return name;
  }

  private name(kind: string): string {
    return `fp_${kind}${this.names++}`;
  }
}
