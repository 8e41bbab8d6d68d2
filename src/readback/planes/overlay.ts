import { confine, sameNumbers, sizeOf, wholeRect, type Rect } from '../../base/geometry.js';
import { postOrder } from '../../base/traverse.js';
import {
  composite,
  inputsOf,
  latest,
  versionOf,
  type AnyRecipe,
  type Layer,
  type Recipe,
} from '../../core/index.js';
import { drawAndRead, type Subject } from '../readback.js';

/** One layer of a picture, by itself. */
export interface Overlay {
  /** Where it lies in the picture. */
  readonly area: Rect;
  /** Premultiplied RGBA. */
  readonly pixels: Uint8Array<ArrayBuffer>;
}

interface Reading {
  readonly changedAt: number;
  overlay: Overlay | Promise<Overlay>;
}

interface Drawn {
  readonly at: Rect;
  readonly area: Rect;
  readonly root: Recipe;
  last?: Reading;
}

const drawn = /* @__PURE__ */ new WeakMap<Layer, Drawn>();

const recipesOf = ({ stage }: Layer): AnyRecipe[] => postOrder<AnyRecipe>([stage], inputsOf);

/** Whether laying it over a picture afterwards gives what drawing it there would. */
export function canBeDrawnAlone(layer: Layer): boolean {
  const knowsPlace = (recipe: AnyRecipe): boolean =>
    recipe.kind === 'stage' &&
    [recipe.glsl, ...recipe.helpers].some((text) => text?.includes('gl_FragCoord'));
  return (!!layer.blend || layer.stage.content === 'opaque') && !recipesOf(layer).some(knowsPlace);
}

/** A layer of the subject's picture. It is drawn and read again only when it has changed. */
export function overlayOf(subject: Subject, layer: Layer): Overlay | Promise<Overlay> {
  const { at } = latest(layer);
  if (!sameNumbers(drawn.get(layer)?.at, at)) drawn.set(layer, place(layer, at, subject.image));
  const placed = drawn.get(layer)!;
  const changedAt = recipesOf(layer).reduce((last, recipe) => Math.max(last, changeOf(recipe)), 0);
  if (changedAt === placed.last?.changedAt) return placed.last.overlay;

  const { area, root } = placed;
  const pixels = new Uint8Array(4 * area[2] * area[3]);
  const reading = drawAndRead({ ...subject, image: layer.stage }, root, pixels, { isFrame: true }).then(
    () => (last.overlay = { area, pixels }),
    (error: unknown) => {
      placed.last = undefined;
      throw error;
    },
  );
  const last: Reading = (placed.last = { changedAt, overlay: reading });
  return reading;
}

function place({ stage, blend }: Layer, at: Rect, picture: Recipe): Drawn {
  const area = confine(at, wholeRect(picture.size));
  const size = sizeOf(area);
  const layers = [{ stage, blend, at: [at[0] - area[0], at[1] - area[1], at[2], at[3]] as const }];
  const fields = { name: 'overlay', size, fullSize: size, content: 'premultiplied' } as const;
  const root = composite({ ...fields, background: [0, 0, 0, 0], layers });
  return { at, area, root };
}

/** A uniform that is a function may change at any draw. NaN equals no earlier change. */
function changeOf(recipe: AnyRecipe): number {
  const uniforms = recipe.kind === 'stage' ? Object.values(recipe.uniforms) : [];
  return uniforms.some((value) => typeof value === 'function') ? NaN : versionOf(recipe).changedAt;
}
