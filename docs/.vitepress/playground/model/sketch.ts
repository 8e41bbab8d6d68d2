import type { PixelFormat, Point, Preset } from 'framepipe';
import type { AlphaSide } from 'framepipe/player';
import { exampleOf, assetsOf } from './examples.js';
import { subjectOf, type SampleId } from './samples.js';

export interface RawLayout {
  readonly format: PixelFormat;
  readonly codedWidth: number;
  readonly codedHeight: number;
}

/** A file is known by its name alone, and a stream by its host. Its bytes or its URL stay in the browser that opened it. */
export type FileSpec =
  | { readonly kind: 'picture' | 'movie' | 'stream' | 'table'; readonly file: string }
  | { readonly kind: 'gift'; readonly file: string; readonly alphaSide?: AlphaSide }
  | { readonly kind: 'raw'; readonly file: string; readonly layout: RawLayout };

export type AssetSpec =
  { readonly kind: 'sample'; readonly id: SampleId } | { readonly kind: 'camera' } | FileSpec;

/** A preset, and what its names stand for. It is one step of undo, and the whole of a link. */
export interface Sketch {
  /** Its first output is on show. The others are the editor's cards, in order. */
  readonly preset: Preset;
  readonly assets: Readonly<Record<string, AssetSpec>>;
  /** The GLSL of the filters that are not built in. */
  readonly shaders: Readonly<Record<string, string>>;
  /** For each card, where it was dragged to, if it was. */
  readonly places: readonly (Point | null)[];
}

export const sample = (id: SampleId): AssetSpec => ({ kind: 'sample', id });

const STAND_INS = {
  picture: 'input',
  movie: 'balloons',
  raw: 'balloons',
  camera: 'balloons',
  stream: 'live',
  gift: 'star',
  table: 'warm',
} as const;

export const standInFor = (spec: AssetSpec): AssetSpec =>
  spec.kind === 'sample' ? spec : sample(STAND_INS[spec.kind]);

/** The same sketch, with a sample for each asset that `isMissing`. */
export function withStandIns(sketch: Sketch, isMissing: (spec: AssetSpec) => boolean): Sketch {
  const assets = Object.entries(sketch.assets).map(
    ([name, spec]) => [name, isMissing(spec) ? standInFor(spec) : spec] as const,
  );
  return { ...sketch, assets: Object.fromEntries(assets) };
}

function sketchOf(preset: Preset, stands: Readonly<Record<string, SampleId>> = {}): Sketch {
  const assets = assetsOf(preset).map((name) => [name, sample(stands[name] ?? (name as SampleId))] as const);
  return { preset, assets: Object.fromEntries(assets), shaders: {}, places: [] };
}

export const STARTER = sketchOf({
  version: 1,
  nodes: [
    { filter: 'normalBlend', inputs: [{ asset: 'lake' }, { asset: 'star' }] },
    { filter: 'hsb', params: { adjustSaturation: 1.15 }, inputs: [{ node: 0 }] },
  ],
  outputs: [{ node: 1 }],
});

export const BLANK = sketchOf({ version: 1, nodes: [], outputs: [{ asset: 'still' }] });

/** A filter at work on a moving picture. */
export function trialOf(filter: string): Sketch {
  return sketchOf(exampleOf(filter), { input: subjectOf(filter) ?? 'balloons' });
}
