// The one path from a node to bytes. Captures, measurements, raw frames and writers all take it.
import { sameNumbers, sizeOf, wholeRect, type Rect, type Size } from '../base/geometry.js';
import { nextMessage } from '../base/tasks.js';
import {
  ownRecipes,
  rootsOf,
  Run,
  type BaseNode,
  type Composite,
  type Context,
  type Description,
  type Device,
  type Framebuffer,
  type Patch,
  type Plan,
  type Recipe,
} from '../core/index.js';
import { whenLoaded } from './loading.js';
import { onceDrawn, readTexture, type PixelArray } from './read-texture.js';
import { Snapshot } from './snapshot.js';
import { isTable } from './tiling/areas.js';
import { drawInTiles } from './tiling/draw-in-tiles.js';

/** An image to read back. */
export interface Subject {
  readonly context: Context;
  readonly image: Recipe;
  /** It is a node's own, and not one described for this call alone, so the results above it are worth keeping. */
  readonly lasts: boolean;
}

export type Choose = (description: Description & { image: Recipe }) => Recipe;

/** Has `read` draw a node as the graph stands now, whatever happens to it while a frame is still on its way. */
export async function withSnapshot<T>(
  node: BaseNode,
  read: (subject: Subject) => Promise<T>,
  choose: Choose = ({ image }) => image,
  preview = false,
): Promise<T> {
  const loaded = whenLoaded(node);
  if (loaded) await loaded;
  const snapshot = new Snapshot();
  // History must have seen each frame before anything reads it.
  const catchUp = (): void => node.context?.renderer.deliverFrames();
  try {
    node.context?.gpu.device.checkAlive();
    catchUp();
    const image = choose(snapshot.describe(node, preview));
    const subject = { context: node.context!, image, lasts: rootsOf(node.resolve()).includes(image) };
    return await snapshot.whenReady(() => (catchUp(), read(subject)));
  } finally {
    snapshot.end();
  }
}

const conversions = new WeakMap<Recipe, { key: string; conversion: unknown }>();

/** What `convert` makes of an image. The last is remembered, so that a run of reads is planned once. */
export function conversionFor<T>({ image }: Subject, settings: object, convert: () => T): T {
  const key = JSON.stringify(settings);
  if (conversions.get(image)?.key !== key) conversions.set(image, { key, conversion: convert() });
  return conversions.get(image)!.conversion as T;
}

export interface DrawAndRead {
  /** Draws only what the root shows of each pass, as for a region. */
  readonly partial?: boolean;
  /** The thread has decoders and encoders to feed while the GPU draws. */
  readonly isFrame?: boolean;
  /** Gives a plan for the same picture that suits this moment better. */
  readonly adapt?: (plan: Plan) => Plan;
}

const QUICK_PIXELS = 2 ** 17;

/** How many draws each device is known to have finished. */
const caughtUpAt = new WeakMap<Device, number>();
const plans = new WeakMap<Recipe, Plan>();

/** Draws `root` at once, in tiles if some pass would not fit in a texture. Only the readback is awaited. */
export async function drawAndRead(
  subject: Subject,
  root: Recipe,
  into: PixelArray,
  { partial, isFrame, adapt }: DrawAndRead,
): Promise<void> {
  const { context } = subject;
  const { gpu } = context;
  const { device } = gpu;
  device.checkAlive();
  const known = plans.get(root);
  const plan = planOf(context, root, partial);

  const blocks = isQuick(device, plan);
  // Until its task ends, JavaScript collects no branch that was made for this read, and a page does not breathe.
  const reads = (device.headless ? plan !== known : blocks) ? [nextMessage()] : [];
  const read = async ({ framebuffer, area }: Patch): Promise<void> => {
    const isWhole = sameNumbers(sizeOf(area), root.size);
    const tile = isWhole ? into : new (into.constructor as typeof Uint8Array)(4 * area[2] * area[3]);
    const start = (): Promise<void> => readTexture(device, framebuffer.texture, tile, blocks);
    await (isFrame && isWhole ? onceDrawn(device, framebuffer, start) : start());
    if (!isWhole) paste(tile, area, into, root.size);
  };
  const startReading = (patch: Patch): unknown => reads.push(read(patch));
  try {
    if (plan.options.partial)
      drawInTiles(context.renderer, { root, plan }, [wholeRect(root.size)], startReading);
    else Run.once(gpu, adapt?.(plan) ?? plan, root, startReading);
  } finally {
    dropPassing(subject, root);
    // Even when a later tile has failed, so that no rejection goes unheard.
    const { draws } = device.counters;
    await Promise.all(reads);
    caughtUpAt.set(device, draws);
  }
}

/** Whether a software rasteriser, with nothing else to do, draws all of the plan sooner than it would answer a fence. */
function isQuick(device: Device, { passes }: Plan): boolean {
  if (!device.isSoftware || caughtUpAt.get(device) !== device.counters.draws) return false;
  let pixels = 0;
  for (const { recipe, draws } of passes.values()) pixels += draws.length * recipe.size[0] * recipe.size[1];
  return pixels <= QUICK_PIXELS;
}

/** Draws `root` at once, for a picture that stays on the GPU. The caller releases it. */
export function drawAndHold(subject: Subject, root: Recipe): Framebuffer {
  const { context } = subject;
  context.gpu.device.checkAlive();
  try {
    return Run.once(context.gpu, planOf(context, root), root, ({ framebuffer }) => framebuffer.retain());
  } finally {
    dropPassing(subject, root);
  }
}

/** Nothing will ask for these results again, so they would never get dirty. */
function dropPassing({ context, image, lasts }: Subject, root: Recipe): void {
  const passing = new Set(ownRecipes([root], [lasts ? image : undefined]));
  context.gpu.dropKept((recipe) => passing.has(recipe));
}

function planOf(context: Context, root: Recipe, partial = false): Plan {
  if (plans.get(root)?.options.fuse !== context.fuse) plans.set(root, newPlan(context, root, partial));
  return plans.get(root)!;
}

function newPlan({ renderer, gpu }: Context, root: Recipe, partial: boolean): Plan {
  const plan = renderer.planFor([root], partial);
  // A texel of packed YUV reads a block of pixels, of which tiling knows nothing.
  if (partial || (root as Composite).format === 'rgba32ui') return plan;
  const fits = [...plan.passes.keys()].every(
    (pass) => isTable(pass) || Math.max(...pass.size) <= gpu.device.maxTextureSize,
  );
  return fits ? plan : renderer.planFor([root], true);
}

function paste(tile: PixelArray, [x, y, width, height]: Rect, into: PixelArray, [rowLength]: Size): void {
  for (let row = 0; row < height; row++) {
    into.set(tile.subarray(row * width * 4, (row + 1) * width * 4), ((y + row) * rowLength + x) * 4);
  }
}
