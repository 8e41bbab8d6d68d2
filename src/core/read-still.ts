import type { Context } from './context.js';
import { FramepipeError } from './errors.js';
import { confine, sizeOf, wholeRect, type Rect, type Size } from './geometry.js';
import type { PixelArray } from './gpu/readback.js';
import { Snapshot } from './graph/snapshot.js';
import type { Description, Vertex } from './graph/vertex.js';
import { areasFor, type Areas } from './plan/areas.js';
import type { Recipe } from './recipe/recipe.js';
import { propagateStamps, Run } from './render/run.js';
import { describeStill, planStill, type Still, type StillOptions } from './still.js';

/** Below this, the margins that filters need around a tile would cost far more than the tile. */
const MIN_TILE = 64;

export interface Values {
  readonly size: Size;
  /** RGBA, top row first. Floats if they were asked for. */
  readonly values: PixelArray;
}

/** Reads a node back as the graph stands now, whatever happens to it while a frame is still landing. */
export async function readNode(
  node: Vertex,
  options: StillOptions,
  pick: (description: Description & { image: Recipe }) => Recipe = ({ image }) => image,
): Promise<Values> {
  const snapshot = new Snapshot();
  try {
    node.context?.gpu.device.checkAlive();
    // History must have seen the frame before anything reads it.
    node.context?.renderer.flush(true);
    const image = pick(describeStill(node, snapshot));
    const context = node.context!;
    return await snapshot.whenReady(() => {
      context.renderer.flush(true);
      return readRecipe(context, image, options);
    });
  } finally {
    snapshot.end();
  }
}

/** Draws at once, and in tiles if some pass would not fit in a texture. Only the readback is awaited. */
export async function readRecipe(context: Context, image: Recipe, options: StillOptions): Promise<Values> {
  const { gpu } = context;
  const { device } = gpu;
  device.checkAlive();
  const tooLarge = ({ size }: Recipe): boolean => Math.max(...size) > device.maxTextureSize;
  let still = planStill(context, image, options);
  if ([...still.plan.passes.keys()].some(tooLarge)) still = planStill(context, image, options, true);
  const { root, plan } = still;
  propagateStamps(plan);

  const { size } = root;
  const allocate = ([width, height]: Size): PixelArray =>
    new (options.float ? Float32Array : Uint8Array)(width * height * 4);
  const tiles = plan.options.partial
    ? tilesOf(still, device.maxTextureSize)
    : [{ area: wholeRect(size), areas: undefined }];
  const values = allocate(size);
  const reads = tiles.map(async ({ area, areas }) => {
    const tile = tiles.length > 1 ? allocate(sizeOf(area)) : values;
    await Run.once(gpu, plan, root, areas, ({ framebuffer }) => device.read(framebuffer.texture, tile));
    if (tile !== values) paste(tile, area, values, size[0]);
  });
  await Promise.all(reads);
  return { size, values };
}

/** The largest tiles for which every pass fits in a texture. */
function tilesOf({ root, plan }: Still, limit: number): { area: Rect; areas: Areas }[] {
  const [width, height] = root.size;
  let misfit: Recipe | undefined;
  for (let side = limit; side >= MIN_TILE; side = Math.floor(side * 0.75)) {
    const tiles = [];
    misfit = undefined;
    for (let y = 0; y < height && !misfit; y += side) {
      for (let x = 0; x < width && !misfit; x += side) {
        const area = confine([x, y, side, side], wholeRect(root.size));
        const areas = areasFor(plan, root, area);
        misfit = [...areas].find(([, needed]) => Math.max(needed[2], needed[3]) > limit)?.[0];
        tiles.push({ area, areas });
      }
    }
    if (!misfit) return tiles;
  }
  throw new FramepipeError(
    'TOO_LARGE',
    `A filter reads more of ${misfit?.name} at once than fits in this GPU's ${limit} pixels a side. Use a smaller picture.`,
  );
}

function paste(tile: PixelArray, [x, y, width, height]: Rect, into: PixelArray, rowLength: number): void {
  for (let row = 0; row < height; row++) {
    into.set(tile.subarray(row * width * 4, (row + 1) * width * 4), ((y + row) * rowLength + x) * 4);
  }
}
