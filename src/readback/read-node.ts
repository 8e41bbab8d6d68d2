import {
  ownRecipes,
  propagateVersions,
  rootsOf,
  Run,
  Snapshot,
  type BaseNode,
  type Context,
  type Description,
  type Patch,
  type Recipe,
} from '../core/index.js';
import { FramepipeError, show } from '../base/errors.js';
import { liesWithin, sameNumbers, sizeOf, wholeRect, type Rect, type Size } from '../base/geometry.js';
import { readTexture, type PixelArray } from './read-texture.js';
import { drawInTiles } from './tiling/draw-in-tiles.js';
import { describeStill } from './describe-capture.js';
import { planStill, type StillOptions } from './plan-capture.js';

interface Values {
  readonly size: Size;
  readonly fullSize: Size;
  /** RGBA, top row first. Floats if they were asked for. */
  readonly values: PixelArray;
  /** Whether that is known without a look at them. */
  readonly opaque: boolean;
}

export interface ReadbackOptions extends StillOptions {
  /** Gives the array for an image of this size. By default it is a new one. */
  readonly arrayFor?: (size: Size) => PixelArray;
}

type Choose = (description: Description & { image: Recipe }) => Recipe;

/** `lasts` says that the image is a node's own, and not one described for this call alone. */
type Read<T> = (context: Context, image: Recipe, lasts: boolean) => Promise<T>;

/** Has `read` draw a node as the graph stands now, whatever happens to it while a frame is still landing. */
export async function readAsItStands<T>(
  node: BaseNode,
  choose: Choose,
  read: Read<T>,
  preview = false,
): Promise<T> {
  const snapshot = new Snapshot();
  try {
    node.context?.gpu.device.checkAlive();
    // History must have seen the frame before anything reads it.
    node.context?.renderer.flush(true);
    const image = choose(describeStill(node, preview ? undefined : snapshot));
    const context = node.context!;
    const lasts = isCurrent(node, image);
    return await snapshot.whenReady(() => {
      context.renderer.flush(true);
      return read(context, image, lasts);
    });
  } finally {
    snapshot.end();
  }
}

export function readNode(
  node: BaseNode,
  options: ReadbackOptions,
  choose: Choose = ({ image }) => image,
  mayRetry = true,
): Promise<Values> {
  const read: Read<Values> = (context, image, lasts) => {
    let layerFailed = false;
    const reading = readRecipe(context, image, options, lasts, () => (layerFailed = true));
    if (layerFailed) context.renderer.update();
    if (!(layerFailed && lasts && mayRetry) || isCurrent(node, image)) return reading;
    // The scene has only now learnt of it, and uncovered what lay under it.
    const rereading = readNode(node, { ...options, arrayFor: undefined }, choose, false);
    return Promise.all([rereading, reading]).then(([again, { values }]) => {
      // The two reads may end in either order, so they cannot share an array.
      values.set(again.values);
      return { ...again, values };
    });
  };
  return readAsItStands(node, choose, read, options.preview);
}

function isCurrent(node: BaseNode, image: Recipe): boolean {
  return rootsOf(node.resolve()).includes(image);
}

/** Frees the kept results that only `root` leads to. Nothing will ask for them again, so they would never go stale. */
export function forgetResults({ gpu }: Context, root: Recipe, lasting: Recipe | undefined): void {
  const passing = new Set(ownRecipes([root], [lasting]));
  gpu.kept.drop((recipe) => passing.has(recipe));
}

/** Draws at once, and in tiles if some pass would not fit in a texture. Only the readback is awaited. */
export async function readRecipe(
  context: Context,
  image: Recipe,
  { arrayFor, ...options }: ReadbackOptions,
  lasts = false,
  onFailedLayer?: () => void,
): Promise<Values> {
  const { gpu } = context;
  const { device } = gpu;
  device.checkAlive();
  if (options.region) checkRegion(options.region, image.size);
  const tooLarge = ({ size }: Recipe): boolean => Math.max(...size) > device.maxTextureSize;
  let still = planStill(context, image, options);
  if ([...still.plan.passes.keys()].some(tooLarge)) still = planStill(context, image, options, true);
  const { root, plan } = still;
  propagateVersions(plan);

  const { size, fullSize } = root;
  const allocate = ([width, height]: Size): PixelArray =>
    new (options.float ? Float32Array : Uint8Array)(width * height * 4);
  const values = (arrayFor ?? allocate)(size);
  const reads: Promise<void>[] = [];
  const read = async ({ framebuffer, area }: Patch): Promise<void> => {
    const tile = sameNumbers(sizeOf(area), size) ? values : allocate(sizeOf(area));
    await readTexture(device, framebuffer.texture, tile);
    if (tile !== values) paste(tile, area, values, size[0]);
  };
  const startReading = (patch: Patch, complete: boolean): void => {
    if (!complete) onFailedLayer?.();
    reads.push(read(patch));
  };
  try {
    if (plan.options.partial) drawInTiles(context.renderer, still, [wholeRect(size)], startReading);
    else Run.once(gpu, plan, root, undefined, startReading);
  } finally {
    forgetResults(context, root, lasts ? image : undefined);
    // Even when a later tile has failed, so that no rejection goes unheard.
    await Promise.all(reads);
  }
  return { size, fullSize, values, opaque: root.content === 'opaque' };
}

function checkRegion(region: Rect, size: Size): void {
  if (region.every(Number.isInteger) && liesWithin(region, size)) return;
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `region is ${show(region)}. It must be whole pixels inside the ${size.join('×')} image.`,
  );
}

function paste(tile: PixelArray, [x, y, width, height]: Rect, into: PixelArray, rowLength: number): void {
  for (let row = 0; row < height; row++) {
    into.set(tile.subarray(row * width * 4, (row + 1) * width * 4), ((y + row) * rowLength + x) * 4);
  }
}
