// A frame that is still in main memory can go up with four bytes abreast in each texel. A block then reads its luma in
// two reads and not eight, and its chroma in six and not nine.
import type { Size } from '../../base/geometry.js';
import {
  stored,
  type Draw,
  type Pass,
  type Plan,
  type Recipe,
  type Stored,
  type Tap,
} from '../../core/index.js';
import type { PlaneProvider } from '../originals.js';
import { lanesOf } from './block-reads.js';
import { BLOCK, type BlockLayer } from './block-shader.js';

const variants = new WeakMap<Plan, { readonly plan: Plan; readonly providers: readonly PlaneProvider[] }>();

/** The plan of a packed picture of `size`, reading such textures if its frames can give them now. */
export function readingAbreast(plan: Plan, root: Recipe, size: Size): Plan {
  if (!variants.has(plan)) variants.set(plan, variantOf(plan, root, size));
  const variant = variants.get(plan)!;
  return variant.providers.length && variant.providers.every((each) => each.abreast()) ? variant.plan : plan;
}

/** Only the first draw changes. The others are patches. */
function variantOf(plan: Plan, root: Recipe, size: Size): NonNullable<ReturnType<typeof variants.get>> {
  const passes = new Map(plan.passes);
  const pass = passes.get(root)!;
  const [draw, ...patches] = pass.draws as [Draw, ...Draw[]];
  const providers: PlaneProvider[] = [];
  function imageFor(tap: Tap): Pass['recipe'] {
    const lanes = lanesOf(tap, size, BLOCK);
    if (lanes === 1) return tap.read.recipe;
    const {
      name,
      size: [width, height],
      provider,
      plane,
    } = tap.read.recipe as Stored & { provider: PlaneProvider };
    providers.push(provider);
    const recipe = stored({
      name,
      size: [width / lanes, height],
      content: 'data',
      provider: { fetch: (image, cache) => cache.upload(image.size, 'rgba8', provider.abreast()!(plane!)) },
    });
    passes.set(recipe, { recipe, reason: 'own draws', draws: [], reads: [], keep: false });
    return recipe;
  }
  const reads = [...draw.taps.map(imageFor), ...pass.reads.slice(draw.taps.length)];
  const { gather, ...rest } = draw.layer as BlockLayer;
  const layer: BlockLayer = { ...rest, gather: (writer, isSoftware) => gather(writer, isSoftware, true) };
  passes.set(root, { ...pass, reads, draws: [{ ...draw, layer }, ...patches] });
  return { plan: { ...plan, passes }, providers };
}
