import { Camera, Clock, Movie, Picture, type GraphNode } from 'framepipe';
import { parseCube, type ColorTable } from 'framepipe/filters';
import { AlphaVideo } from 'framepipe/player';
import { RawClip } from './raw-clip.js';
import { SAMPLES, sampleUrl, type Sample } from './samples.js';
import type { AssetSpec, FileSpec } from './sketch.js';

/** Larger pictures are shown from a reduced copy, and saved at full size. */
const PREVIEW_SIZE = 2048;

export type Clip = Movie | AlphaVideo | RawClip;

/** What a name in a preset stands for, once it is open. */
export interface Asset {
  readonly spec: AssetSpec;
  readonly node?: GraphNode;
  readonly table?: ColorTable;
  readonly clip?: Clip;
  /** While a shader below a picture reads the time, `node` is this clock, and the picture feeds it. */
  readonly timed?: { readonly clock: Clock; readonly picture: GraphNode };
  /** For each of a gift's slots, a word or a picture's URL. */
  readonly slots?: Readonly<Record<string, string>>;
}

/** The bytes behind the specs that were made in this page. Undo may need them again. */
const files = new WeakMap<AssetSpec, File>();

export function specOf(file: File, spec: FileSpec): FileSpec {
  files.set(spec, file);
  return spec;
}

export function fileOf(spec: AssetSpec): File | undefined {
  return files.get(spec);
}

export function kindOf(spec: AssetSpec): Exclude<AssetSpec['kind'], 'sample'> {
  return spec.kind === 'sample' ? SAMPLES[spec.id].kind : spec.kind;
}

export function titleOf(spec: AssetSpec): string {
  return spec.kind === 'sample' ? SAMPLES[spec.id].title : spec.kind === 'camera' ? 'Camera' : spec.file;
}

export async function openAsset(spec: AssetSpec): Promise<Asset> {
  if (spec.kind === 'camera') return { spec, node: await Camera.open({ facing: 'user' }) };
  if (spec.kind === 'sample')
    return { spec, ...(await openFile(sampleUrl(SAMPLES[spec.id].path), SAMPLES[spec.id])) };
  if (spec.kind !== 'raw') return { spec, ...(await openFile(files.get(spec)!, spec)) };
  const clip = await RawClip.open(files.get(spec)!, spec.layout);
  return { spec, clip, node: clip.source };
}

export function closeAsset({ clip, node, timed }: Asset): void {
  (clip ?? node)?.dispose();
  timed?.picture.dispose();
}

/** The same picture with a clock if it has none, and without if it has one. */
export function toggleClock({ spec, node, timed }: Asset): Asset {
  if (timed) return { spec, node: timed.picture };
  const clock = node!.pipe(new Clock());
  return { spec, node: clock, timed: { clock, picture: node! } };
}

async function openFile(
  source: File | string,
  { kind, alphaSide }: Pick<Sample, 'kind' | 'alphaSide'>,
): Promise<Omit<Asset, 'spec'>> {
  if (kind === 'picture') return { node: await Picture.load(source, { previewSize: PREVIEW_SIZE }) };
  if (kind === 'table')
    return {
      table: parseCube(await (typeof source === 'string' ? await fetch(source) : source).arrayBuffer()),
    };
  const clip = await (kind === 'movie' ? Movie.open(source) : AlphaVideo.open(source, { alphaSide }));
  clip.loop = clip.muted = true;
  return { node: clip, clip, slots: clip instanceof AlphaVideo ? await fillSlots(clip) : undefined };
}

async function fillSlots(gift: AlphaVideo): Promise<Asset['slots']> {
  const avatar = sampleUrl(SAMPLES.input.path);
  const slots = Object.fromEntries(
    gift.info.slots.map(({ name, type }) => [name, type === 'text' ? 'Framepipe' : avatar]),
  );
  await gift.setSlots(slots);
  return slots;
}
