// A picture as arithmetic on decoders' frames, pixel for pixel. Most frames of an edit are no more than that.
import { confine, isEmpty, sameNumbers, wholeRect, type Color, type Size } from '../../base/geometry.js';
import {
  latest,
  type AnyRecipe,
  type Composite,
  type Layer,
  type Recipe,
  type Stage,
} from '../../core/index.js';
import { originals, type Original } from '../originals.js';
import { isConstant, linearResult, plus, times, type Form, type Value } from './linear-glsl.js';
import { canBeDrawnAlone } from './overlay.js';

/** Past this many recipes, one fused draw is less work. */
const MAX_RECIPES = 48;

/** Premultiplied colour, clamped as a framebuffer would, with the same alpha everywhere. */
export type Formula = { readonly alpha: number; readonly inputs: readonly Formula[] } & (
  | { readonly kind: 'original'; original: Original }
  /** Red, green and blue, whose variables are those of each input in turn. */
  | { readonly kind: 'linear'; readonly color: Value }
  /** A layer that has to be drawn, such as a title, over its one input. */
  | { readonly kind: 'over'; readonly layer: Layer }
);

const variable = (index: number): Form => [...Array<number>(index + 1).fill(0), 1];

/** An input as a `vec4`. */
const valueOf = ({ alpha }: Formula, index: number): Value => [
  ...[0, 1, 2].map((channel) => variable(3 * index + channel)),
  [alpha],
];

function linear(inputs: readonly Formula[], [red, green, blue, alpha]: Value): Formula | undefined {
  if (!red || !green || !blue || !alpha || !isConstant(alpha)) return;
  const color = [red, green, blue];
  // Interpolating between two ones may fall short by a rounding.
  const opacity = Math.min(1, Math.max(0, Math.fround(alpha[0]!)));
  const isKept = (form: Form, channel: number): boolean =>
    form[channel + 1] === 1 && form.filter(Boolean).length === 1;
  if (opacity === inputs[0]?.alpha && color.every(isKept)) return inputs[0];
  return { kind: 'linear', inputs, color, alpha: opacity };
}

function solid([red, green, blue, alpha = 1]: Color): Formula {
  return { kind: 'linear', inputs: [], color: [[red], [green], [blue]], alpha };
}

/** Nothing, unless each pixel of the image follows from those that lie under it in pictures of the same size. */
export function formulaOf(image: Recipe, size: Size): Formula | undefined {
  const known = new Map<Recipe, Formula | undefined>();

  function of(recipe: AnyRecipe): Formula | undefined {
    if (!sameNumbers(recipe.size, size) || recipe.content === 'data') return;
    if (!known.has(recipe) && known.size < MAX_RECIPES)
      known.set(recipe, undefined).set(recipe, find(recipe));
    return known.get(recipe);
  }

  function find(recipe: AnyRecipe): Formula | undefined {
    const original = originals.get(recipe)?.();
    if (original && sameNumbers(original.size, size))
      return { kind: 'original', original, inputs: [], alpha: 1 };
    if (recipe.kind === 'stored' || recipe.format) return;
    return recipe.kind === 'stage' ? ofStage(recipe) : ofComposite(recipe);
  }

  function ofStage(stage: Stage): Formula | undefined {
    const { reads, glsl, alpha: mode } = stage;
    if (stage.geometry || reads.length > 2 || reads.some(({ map, reach }) => map || reach !== undefined))
      return;
    const inputs = reads.map(({ recipe }) => of(recipe));
    if (!inputs.every((input) => !!input)) return;
    if (glsl === undefined) return inputs[0];
    // Straight colour is the same as premultiplied only while all is opaque.
    const isStraight = mode !== 'premultiplied';
    if (isStraight && inputs.some(({ alpha }) => alpha < 1)) return;
    const scope = new Map(reads.map(({ name }, index) => [name, valueOf(inputs[index]!, index)]));
    for (const [name, value] of Object.entries(latest(stage).uniforms)) {
      const numbers = typeof value === 'number' ? [value] : value;
      if (Array.isArray(numbers))
        scope.set(
          name,
          numbers.map((each: number) => [each]),
        );
    }
    const result = linearResult(glsl, scope, stage.helpers);
    if (result?.length !== (mode === 'kept' ? 3 : 4)) return;
    const formula = linear(
      inputs,
      mode === 'kept' || stage.content === 'opaque' ? [...result.slice(0, 3), [1]] : result,
    );
    return isStraight && formula?.alpha !== 1 ? undefined : formula;
  }

  function ofComposite({ background = [0, 0, 0, 0], layers }: Composite): Formula | undefined {
    let under: Formula | undefined = solid(background);
    for (const layer of layers) {
      const { stage, at, blend, depth } = latest(layer);
      if (!under || depth || (blend && blend !== 'over') || stage.backdrop) return;
      const whole: Formula | undefined = sameNumbers(at, wholeRect(size)) ? of(layer.stage) : undefined;
      if (whole && (!blend || whole.alpha === 1)) under = whole;
      else if (whole)
        under = linear(
          [whole, under],
          plus(valueOf(whole, 0), times(valueOf(under, 1), [[1 - whole.alpha]])),
        );
      else if (isEmpty(confine(at, wholeRect(size)))) continue;
      else if (under.alpha < 1 || !canBeDrawnAlone(layer)) return;
      else under = { kind: 'over', layer, inputs: [under], alpha: 1 };
    }
    return under;
  }

  return of(image as AnyRecipe);
}
