// Small pictures of nodes. They are captures, since a display on a node would stop it fusing with its reader.
import { useElementVisibility } from '@vueuse/core';
import { capture, FrameSource, inspectNode, loadPreset, Picture } from 'framepipe';
import type { GraphNode, Pixels, Size } from 'framepipe';
import { parseCube } from 'framepipe/filters';
import { onScopeDispose, ref, watch, type Ref } from 'vue';
import { assetsOf, exampleOf, FILTERS } from './examples.js';
import { SAMPLES, sampleUrl, type SampleId } from './samples.js';

/** The size at which the filters' examples show well. */
export const EXAMPLE_SIZE: Size = [480, 270];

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
export function exampleAsset(id: SampleId): Promise<unknown> {
  async function open(): Promise<unknown> {
    const url = sampleUrl(SAMPLES[id].path);
    return SAMPLES[id].kind === 'table' ? parseCube(await (await fetch(url)).text()) : Picture.load(url);
  }
  if (!extras.has(id)) extras.set(id, open());
  extras.get(id)!.catch(() => extras.delete(id));
  return extras.get(id)!;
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
  try {
    const init = { format: 'RGBA', codedWidth: picture.width, codedHeight: picture.height } as const;
    // A frame from a little to one side goes first, for the filters that look back in time.
    input.push(picture.data.slice().copyWithin(0, 4 * 12), { ...init, timestamp: 0 });
    input.push(picture.data, { ...init, timestamp: 40_000 });
    return await snapshotOf(example.output, EXAMPLE_SIZE);
  } finally {
    example.dispose();
    input.dispose();
  }
}

let queue: Promise<unknown> = Promise.resolve();

export type Snapshot = () => Promise<Pixels | undefined>;

/**
 * Keeps a canvas showing what `snapshot` gives, but only while it is on screen. It draws again when `snapshot`
 * is replaced, and over and over while `moves`. All such canvases take turns, which leaves the page responsive.
 */
export function useSnapshot(
  canvas: Readonly<Ref<HTMLCanvasElement | null>>,
  snapshot: Readonly<Ref<Snapshot | undefined>>,
  moves: Readonly<Ref<boolean>> = ref(false),
): { drawn: Ref<boolean>; failure: Ref<string | undefined> } {
  const visible = useElementVisibility(canvas);
  const [drawn, failure] = [ref(false), ref<string>()];
  let [running, ended] = [false, false];
  let last: Snapshot | undefined;
  const isDue = (): boolean =>
    !ended && visible.value && !!snapshot.value && (last !== snapshot.value || moves.value);

  async function draw(): Promise<void> {
    if (!isDue()) return;
    last = snapshot.value!;
    let problem: string | undefined;
    const pixels = await last().catch((error: Error) => void (problem = error.message));
    [drawn.value, failure.value] = [!!pixels, problem];
    if (!pixels || !canvas.value) return;
    const { width, height, data } = pixels;
    Object.assign(canvas.value, { width, height });
    canvas.value.getContext('2d')!.putImageData(new ImageData(data, width, height), 0, 0);
  }

  async function keepUp(): Promise<void> {
    if (running) return;
    for (running = true; isDue();) {
      const start = performance.now();
      await (queue = queue.then(draw));
      // The slower the GPU, the longer the rest, so the main picture keeps most of it.
      const rest = Math.min(Math.max(60, 4 * (performance.now() - start)), 3000);
      if (isDue()) await new Promise((resolve) => setTimeout(resolve, moves.value ? rest : 60));
    }
    running = false;
  }

  watch([visible, snapshot, moves], keepUp);
  onScopeDispose(() => (ended = true));
  return { drawn, failure };
}
