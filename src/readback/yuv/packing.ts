// 4:2:0 frames are made in one draw. Each texel holds a block of 4×2 pixels, and works out those pixels itself, so
// the picture is never stored as RGBA. The CPU then deals the texels' words out to the planes.
import { confine, sameNumbers, wholeRect, type Rect } from '../../base/geometry.js';
import { postOrder } from '../../base/traverse.js';
import {
  composite,
  createStage,
  latest,
  stripComments,
  type Composite,
  type GatheringLayer,
  type Read,
  type Stage,
} from '../../core/index.js';
import type { Matrix } from '../../media/yuv.js';
import { ownStage } from '../framing.js';
import { roundedOut, type PlacedLayer } from '../tiling/areas.js';
import { BLOCK, blockShader, blocksOf } from './block-shader.js';

/** Each layer over a scene's first takes a draw of blocks. */
const MAX_OVERLAYS = 8;

/**
 * An image of words that holds `picture` over black. `toPlanes` reads it. `isAlone` says that nothing else in its plan
 * wants the picture.
 */
export function packYuv(picture: Composite, matrix: Matrix, fullRange: boolean, isAlone: boolean): Composite {
  const size = blocksOf(picture.size);
  const gather = blockShader(picture.size, matrix, fullRange);
  const whole = { stage: stageFor(picture), at: wholeRect(size), gather };
  const layers = (isAlone && aroundOverlays(whole)) || [whole];
  return composite({ name: 'YUV', size, fullSize: size, content: 'data', format: 'rgba32ui', layers });
}

/**
 * For a scene that is one picture under a title or the like. That picture is packed straight from its source, so the
 * scene is drawn only where its other layers lie.
 */
function aroundOverlays(whole: GatheringLayer): GatheringLayer[] | undefined {
  const { recipe: scene, map } = whole.stage.reads[0] ?? {};
  if (whole.stage.glsl !== undefined || map || scene?.kind !== 'composite' || scene.format) return;
  const [base, ...overlays] = scene.layers as PlacedLayer[];
  const all = wholeRect(whole.stage.size);
  const fills = (): boolean => sameNumbers(latest(base!).at, all);
  if (!base?.hides || !fills() || !sameNumbers(scene.size, whole.stage.size)) return;
  if (base.stage.geometry || overlays.length > MAX_OVERLAYS || !canBeGathered(base.stage)) return;

  const patchFor = (overlay: PlacedLayer): GatheringLayer & PlacedLayer => ({
    ...whole,
    // Layers move with no new plan.
    get bounds(): Rect {
      const { at, bounds = at } = latest(overlay);
      const [x, y, width, height] = confine(fills() ? bounds : all, all);
      return roundedOut([x / BLOCK[0], y / BLOCK[1], width / BLOCK[0], height / BLOCK[1]], 0);
    },
    get hides(): Rect {
      return this.bounds!;
    },
  });
  return [{ ...whole, stage: base.stage }, ...overlays.map(patchFor)];
}

/** The stage that gives each pixel of a framed picture: the frame's own, unless that has to be drawn first. */
function stageFor(picture: Composite): Stage {
  const own = ownStage(picture);
  return own && canBeGathered(own) ? own : createStage({ name: 'frame', inputs: { image: picture } });
}

function canBeGathered(stage: Stage): boolean {
  const fusible = ({ reads }: Stage): Stage[] =>
    reads.flatMap(({ recipe, reach, sampling }) =>
      recipe.kind === 'stage' && !recipe.format && reach === undefined && !sampling ? [recipe] : [],
    );
  return postOrder([stage], fusible).every(suitsGathering);
}

/** GLSL that loops, or that is right only if a fragment is one pixel. */
const UNSUITED = /\b(for|while|dFdx|dFdy|fwidth|gl_FragCoord|discard)\b/;

/**
 * A block compiles eight copies of a stage. That is too expensive for one that loops or
 * looks at its neighbours, though not for a table's reader. A mipmap's level would be chosen for the whole block.
 */
function suitsGathering({ glsl, helpers, reads }: Stage): boolean {
  const suits = ({ reach = Infinity, recipe }: Read): boolean =>
    reach === Infinity && (recipe.kind === 'stored' || recipe.format !== 'rgba8mip');
  const text = stripComments([glsl, ...helpers].join('\n'));
  return reads.every(suits) && !UNSUITED.test(text) && !hasVariables(stripComments(helpers.join('\n')));
}

/** Whether helpers declare a global variable, in which one pixel of a block would leave something for the next. */
function hasVariables(helpers: string): boolean {
  let outline = helpers.replace(/^\s*#.*/gm, '');
  for (let before; before !== outline;) [before, outline] = [outline, outline.replace(/{[^{}]*}/g, '@')];
  return /(^|[;@])\s*(?!const\b|precision\b)\w[^;@]*;/.test(outline);
}
