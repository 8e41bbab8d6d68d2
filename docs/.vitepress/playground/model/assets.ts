import { Camera, Clock, LiveStream, Movie, Picture, type GraphNode } from 'framepipe';
import { parseCube, type ColorTable } from 'framepipe/filters';
import { AlphaVideo, type AlphaSide } from 'framepipe/player';
import { SampleCamera } from '../../demos/wall/sample-camera.js';
import { loadAc3DecoderFor } from './ac3.js';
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

/** The file or the URL behind each spec that was made in this page. Undo may need it again. */
const originals = new WeakMap<AssetSpec, File | string>();
/** Where each clip stood when it was closed, for undo. */
const lastTimes = new WeakMap<AssetSpec, number>();

export function specOf(original: File | string, spec: FileSpec): FileSpec {
  originals.set(spec, original);
  return spec;
}

export function originalOf(spec: AssetSpec): File | string | undefined {
  return originals.get(spec);
}

export function kindOf(spec: AssetSpec): Exclude<AssetSpec['kind'], 'sample'> {
  return spec.kind === 'sample' ? SAMPLES[spec.id].kind : spec.kind;
}

export function titleOf(spec: AssetSpec): string {
  return spec.kind === 'sample' ? SAMPLES[spec.id].title : spec.kind === 'camera' ? 'Camera' : spec.file;
}

export const isLive = ({ spec }: Asset): boolean => ['camera', 'stream'].includes(kindOf(spec));

/** The clip or the stream, if it has sound. */
export function voiceOf({ node }: Asset): Movie | AlphaVideo | LiveStream | undefined {
  const canSound = node instanceof Movie || node instanceof AlphaVideo || node instanceof LiveStream;
  return canSound && node.hasAudio ? node : undefined;
}

export async function openAsset(spec: AssetSpec): Promise<Asset> {
  const asset = { spec, ...(await open(spec)) };
  // A frame that cannot be reached is no reason to refuse the clip.
  if (lastTimes.get(spec)) await asset.clip?.seek(lastTimes.get(spec)!).catch(() => {});
  return asset;
}

export function closeAsset({ spec, clip, node, timed }: Asset): void {
  if (clip) lastTimes.set(spec, clip.time);
  (clip ?? node)?.dispose();
  timed?.picture.dispose();
}

/** The same picture with a clock if it has none, and without if it has one. */
export function toggleClock({ spec, node, timed }: Asset): Asset {
  if (timed) return { spec, node: timed.picture };
  const clock = node!.pipe(new Clock());
  return { spec, node: clock, timed: { clock, picture: node! } };
}

async function open(spec: AssetSpec): Promise<Omit<Asset, 'spec'>> {
  if (spec.kind === 'camera') return { node: await Camera.open({ facing: 'user' }) };
  if (spec.kind === 'sample') {
    const { kind, path } = SAMPLES[spec.id];
    const url = sampleUrl(path);
    if (kind !== 'stream') return openFile(url, SAMPLES[spec.id]);
    // A stream of bytes cannot be opened again, so it is not given up when a busy page holds it back.
    return { node: await LiveStream.open(new SampleCamera(url).bytes, { muted: true, stallTimeout: 1e6 }) };
  }
  const original = originals.get(spec);
  if (!original) throw new Error(`${spec.file} was not kept when the page was reloaded. Open it again.`);
  if (spec.kind === 'stream') return { node: await LiveStream.open(original as string, { muted: true }) };
  // A movie whose sound cannot be decoded still opens, and an export then says so.
  if (spec.kind === 'movie' || spec.kind === 'gift')
    await loadAc3DecoderFor(original as File).catch(() => {});
  if (spec.kind !== 'raw') return openFile(original, spec);
  const clip = await RawClip.open(original as File, spec.layout);
  return { clip, node: clip.source };
}

async function openFile(
  source: File | string,
  { kind, alphaSide }: { kind: Sample['kind']; alphaSide?: AlphaSide },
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
