// Small pictures of nodes. They are captures, since a display on a node would stop it fusing with its reader.
import { capture, FrameSource, inspectNode, loadPreset, Movie, Picture } from 'framepipe';
import type { GraphNode, Pixels, Size } from 'framepipe';
import { dilation, parseCube } from 'framepipe/filters';
import { assetsOf, DOTTED, exampleOf, FILTERS } from './examples.js';
import { SAMPLES, sampleUrl, subjectOf, type SampleId } from './samples.js';

/** The size at which the filters' examples show well. */
export const EXAMPLE_SIZE: Size = [480, 270];

export type Snapshot = () => Promise<Pixels | undefined>;

/** Takes it when it is first asked for, and again only if that failed. */
export function once(snapshot: Snapshot): Snapshot {
  let taken: ReturnType<Snapshot> | undefined;
  return () =>
    (taken ??= snapshot().catch((error: unknown) => {
      taken = undefined;
      throw error;
    }));
}

/** Fits `box`. Undefined while the node has no picture. */
export async function snapshotOf(node: GraphNode, box: Size): Promise<Pixels | undefined> {
  const full = node.disposed ? undefined : inspectNode(node).size;
  if (!full) return;
  const scale = Math.min(1, box[0] / full[0], box[1] / full[1]);
  const [width, height] = full.map((side) => Math.max(1, Math.round(side * scale)));
  return capture(node, { size: [width!, height!], preview: true });
}

const extras = new Map<string, Promise<unknown>>();

/** Small and few, so they are kept for the whole visit. */
function exampleAsset(id: SampleId): Promise<unknown> {
  async function open(): Promise<unknown> {
    const url = sampleUrl(SAMPLES[id].path);
    if (SAMPLES[id].kind === 'table') return parseCube(await (await fetch(url)).text());
    return SAMPLES[id].kind === 'movie' ? Movie.open(url) : Picture.load(url);
  }
  if (!extras.has(id)) extras.set(id, open());
  extras.get(id)!.catch(() => extras.delete(id));
  return extras.get(id)!;
}

/** The picture that the reference shows the filter called `name` on. */
export async function samplePictureFor(name: string): Promise<Pixels | undefined> {
  return snapshotOf((await exampleAsset(subjectOf(name) ?? 'input')) as GraphNode, EXAMPLE_SIZE);
}

/** The filter called `name` at work on `picture`. */
export async function exampleOn(picture: Pixels, name: string): Promise<Pixels | undefined> {
  const preset = exampleOf(name);
  const names = assetsOf(preset).filter((asset) => asset !== 'input') as SampleId[];
  const others = await Promise.all(names.map(async (id) => [id, await exampleAsset(id)] as const));
  const input = new FrameSource();
  const example = loadPreset(preset, {
    filters: [...FILTERS.values()],
    assets: { ...Object.fromEntries(others), input },
  });
  const shown = DOTTED.has(name) ? example.output.pipe(dilation({ radius: 2 })) : example.output;
  try {
    const init = { format: 'RGBA', codedWidth: picture.width, codedHeight: picture.height } as const;
    // A frame from a little to one side goes first, for the filters that look back in time.
    input.push(picture.data.slice().copyWithin(0, 4 * 12), { ...init, timestamp: 0 });
    input.push(picture.data, { ...init, timestamp: 40_000 });
    return await snapshotOf(shown, EXAMPLE_SIZE);
  } finally {
    for (const part of [shown, example, input]) part.dispose();
  }
}
