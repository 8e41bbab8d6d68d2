// The last resort for an input that is over the texture limit and may be read anywhere: it is held in
// several textures, and its reader's GLSL is rewritten to choose between them at each read.
import { FramepipeError } from '../../base/errors.js';
import { confine, grow, wholeRect, type Rect } from '../../base/geometry.js';
import { createStage, type AnyRecipe, type Read, type Sampling, type Stage } from '../../core/index.js';
import { grid } from './divide.js';

/** WebGL2 guarantees this many textures in a shader. */
const MAX_TEXTURES = 16;

/** A page is held whole already, so its reader asks for none of it. */
const NOTHING = (): Rect => [0, 0, 0, 0];

interface Pages {
  readonly areas: readonly Rect[][];
  /** In the same order. Each stands for the whole input, but holds only its area. */
  readonly held: readonly AnyRecipe[];
}

const pageName = (input: string, index: number): string => `fp_${input}Page${index}`;

/** The pixels that each page of `read` holds, by rows. They overlap, so interpolation never needs two. */
export function pagesFor(reader: Stage, { name, recipe }: Read, limit: number): Rect[][] {
  const whole = wholeRect(recipe.size);
  const pages = grid(whole, limit - 2).map((row) => row.map((area) => confine(grow(area, 1, 1), whole)));
  const triedAlready = reader.reads.some((read) => read.name === pageName(name, 0));
  if (triedAlready || pages.flat().length + reader.reads.length > MAX_TEXTURES) {
    throw new FramepipeError(
      'TOO_LARGE',
      `${reader.name} reads more of a ${recipe.size.join('×')} image at once than this GPU, at ${limit} pixels a side, can hold. Use a smaller picture.`,
    );
  }
  return pages;
}

/** `stage` with input `index` read from its pages. */
export function readingPages(
  stage: Stage,
  index: number,
  { filter, wrap }: Sampling,
  { areas, held }: Pages,
): Stage {
  const read = stage.reads[index]!;
  const { name, recipe } = read;
  const sampling = { filter, wrap: 'clamp' } as const;
  const pages = held.map((page, at): Read => ({
    name: pageName(name, at),
    recipe: page,
    reach: NOTHING,
    sampling,
  }));

  const place = `fp_${name}Place`;
  const choose = (axis: 0 | 1, options: readonly (readonly [Rect, string])[]): string =>
    options.reduceRight((beyond, [area, value]) => {
      const edge = (area[axis] + area[axis + 2]! - 1) / recipe.size[axis];
      return beyond ? `(${place}[${axis}] < ${edge.toFixed(9)} ? ${value} : ${beyond})` : value;
    }, '');
  let next = 0;
  const inRow = (row: Rect[]): string =>
    choose(
      0,
      row.map((area) => [area, `${pages[next++]!.name}(${place})`]),
    );
  const choice = choose(
    1,
    areas.map((row) => [row[0]!, inRow(row)]),
  );
  const wrapped = wrap === 'repeat' ? 'fract' : '';
  const prelude = `vec2 ${place};\n#undef ${name}\n#define ${name}(at) (${place} = ${wrapped}(at), ${choice})\n`;
  const thisPixel = read.reach === undefined ? `vec4 ${name} = ${name}(${name}Uv);\n` : '';

  // The read itself stays, for its size and its coordinates, and for its alpha if that passes through.
  const carriesAlpha = index === 0 && (stage.alpha === 'kept' || stage.alpha === 'straight');
  const kept: Read = carriesAlpha
    ? { ...read, reach: 0, sampling, recipe: stitched(recipe, { areas, held }) }
    : { ...read, ...pages[0]!, name };
  const { geometry, glsl = `return ${name};` } = stage;
  return {
    ...stage,
    reads: [...stage.reads.map((read, at) => (at === index ? kept : read)), ...pages],
    glsl: prelude + thisPixel + glsl,
    geometry: geometry && { ...geometry, glsl: prelude + geometry.glsl },
  };
}

/** The whole input again, without drawing what lies above it a second time. */
function stitched(image: AnyRecipe, pages: Pages): Stage {
  const copy = createStage({ name: image.name, inputs: { image } });
  return readingPages(copy, 0, { filter: 'nearest', wrap: 'clamp' }, pages);
}
