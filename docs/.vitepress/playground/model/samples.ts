import { withBase } from 'vitepress';
import type { ExampleAsset } from './examples.js';

export interface Sample {
  readonly title: string;
  readonly kind: 'picture' | 'movie' | 'gift' | 'stream' | 'table';
  readonly path: string;
  /** Spares the search for a gift's layout. */
  readonly alphaSide?: 'left';
  /** Made for one filter's example, and so left out of the menu. */
  readonly unlisted?: true;
}

const example = (title: string, file: string, kind: Sample['kind'] = 'picture'): Sample => ({
  title,
  kind,
  path: `examples/${file}`,
  unlisted: true,
});

const TABLE = {
  lake: { title: 'Lake', kind: 'movie', path: 'lake.mp4' },
  balloons: { title: 'Balloons', kind: 'movie', path: 'balloons.mp4' },
  still: { title: 'Lake, still', kind: 'picture', path: 'lake.jpg' },
  input: { title: 'Balloons, still', kind: 'picture', path: 'balloons.jpg' },
  star: { title: 'Star', kind: 'gift', path: 'star.mp4', alphaSide: 'left' },
  hearts: { title: 'Hearts', kind: 'gift', path: 'room/hearts.mp4', alphaSide: 'left' },
  medal: { title: 'Medal', kind: 'gift', path: 'room/medal.mp4' },
  live: { title: 'Shore, live', kind: 'stream', path: 'live/shore.flv' },
  packed: { title: 'Star, packed', kind: 'movie', path: 'star.mp4', unlisted: true },
  top: example('Gradient', 'top.png'),
  disc: example('Disc', 'disc.png'),
  tiles: example('Lookup tiles', 'tiles.png'),
  discs: example('Tile sheet', 'discs.png'),
  seeds: example('Seeds', 'seeds.png'),
  warm: example('Warm', 'warm.cube', 'table'),
} satisfies Record<ExampleAsset, Sample> & Record<string, Sample>;

export type SampleId = keyof typeof TABLE;

export const SAMPLES: Readonly<Record<SampleId, Sample>> = TABLE;

export const SAMPLE_IDS = Object.keys(SAMPLES) as SampleId[];

/** What the reference shows a filter on, where the balloons would make no sense. */
export function subjectOf(filter: string): SampleId | undefined {
  return filter === 'alphaMask' ? 'packed' : undefined;
}

export function sampleUrl(path: string): string {
  return new URL(withBase(`/samples/${path}`), location.href).href;
}
