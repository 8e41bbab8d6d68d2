import { capabilities, capture, createContext, Picture } from 'framepipe';
import type { Capabilities, Capability, Context, GraphNode, Pixels } from 'framepipe';
import { sampleUrl } from '../../playground/model/samples.js';
import type { Rgba } from './bars.js';

/** After this long, a check has stalled. */
const PATIENCE_MS = 60_000;

export interface Outcome {
  /** What a device lacks, and Framepipe knows that it lacks, is `absent`, which is no failure. */
  readonly verdict: 'pass' | 'fail' | 'absent';
  readonly detail: string;
}

export interface Check {
  readonly name: string;
  /** What it cannot run without, besides WebGL2. */
  readonly needs?: (here: Capabilities) => Capability;
  /** It has a context of its own. */
  run(context: Context): Promise<Outcome>;
}

let found: Promise<Capabilities> | undefined;

/** It never rejects: an error, whether thrown or reported to the context, is a failure. */
export async function perform(check: Check): Promise<Outcome> {
  const need = check.needs?.(await (found ??= capabilities()));
  if (need && !need.available) return { verdict: 'absent', detail: need.reason };
  let context: Context | undefined;
  let timer = 0;
  try {
    return await new Promise<Outcome>((resolve, reject) => {
      timer = window.setTimeout(() => reject(new Error('It stalled.')), PATIENCE_MS);
      context = createContext().on('error', reject);
      check.run(context).then(resolve, reject);
    });
  } catch (error) {
    const { code, message } = error as Error & { code?: string };
    return { verdict: 'fail', detail: code ? `${code}: ${message}` : message };
  } finally {
    clearTimeout(timer);
    context?.dispose();
  }
}

/** Fetched whole, so that the network has no part in a timing. */
export async function sample(path: string): Promise<Blob> {
  const response = await fetch(sampleUrl(path));
  if (!response.ok) throw new Error(`${path} did not load.`);
  return response.blob();
}

export function barsImage(bars: readonly Rgba[], width = 640, height = 360): ImageData {
  const image = new ImageData(width, height);
  for (let at = 0; at < width * height; at++)
    image.data.set(bars[Math.floor(((at % width) / width) * bars.length)]!, 4 * at);
  return image;
}

export function barsPicture(context: Context, bars: readonly Rgba[]): Promise<Picture> {
  return Picture.load(barsImage(bars), { context });
}

/** How many levels the worst bar's middle is out. Colour counts as much as its alpha lets it show. */
export function errorOf({ width, height, data }: Pixels, bars: readonly Rgba[]): number {
  const shown = (pixel: ArrayLike<number>, channel: number): number =>
    channel < 3 ? (pixel[channel]! * pixel[3]!) / 255 : pixel[3]!;
  const errors = bars.flatMap((wanted, bar) => {
    const at = 4 * ((height >> 1) * width + Math.floor(((bar + 0.5) / bars.length) * width));
    return wanted.map((_, channel) => Math.abs(shown(data.subarray(at), channel) - shown(wanted, channel)));
  });
  return Math.round(Math.max(...errors));
}

export function within(allowed: number, error: number, how?: string): Outcome {
  const detail = `out by ${error} of ${allowed} levels allowed${how ? `; ${how}` : ''}`;
  return { verdict: error <= allowed ? 'pass' : 'fail', detail };
}

export async function expectBars(
  node: GraphNode,
  bars: readonly Rgba[],
  allowed: number,
  how?: string,
): Promise<Outcome> {
  return within(allowed, errorOf(await capture(node), bars), how);
}
