import { FramepipeError, type FilterFactory, type GraphNode } from 'framepipe';
import { lut, parseAcv, toneCurve } from 'framepipe/filters';
import type { InjectionKey } from 'vue';
import { closeAsset, openAsset, specOf, type Asset } from './assets.js';
import { appendFilter } from './edits.js';
import { layoutInName } from './raw-clip.js';
import type { RawLayout } from './sketch.js';
import { addSource, replaceSource, useSource } from './source-edits.js';
import { isFilter } from './nodes.js';
import { bench } from './workbench.js';

/** Looking for a gift's layout decodes most of the file, so a longer or larger movie is taken as it is. */
const MAX_GIFT_SECONDS = 30;
const MAX_GIFT_BYTES = 2 ** 26;
/** One message holds no more. */
const MAX_PROBLEMS = 3;

export interface FileUse {
  /** Leaves a source loose, for the user to connect. */
  readonly loose?: boolean;
  /** The source whose place it takes. */
  readonly insteadOf?: GraphNode;
}

/** Undefined if the user gives up. */
type AskLayout = (question: { file: File; guess: Partial<RawLayout> }) => Promise<RawLayout | undefined>;

/** Opens the page's file picker. */
export const CHOOSE_FILES: InjectionKey<(use: FileUse) => void> = Symbol('choose files');

/** Uses all that it can, and then rejects with what was wrong with the rest. */
export async function useFiles(files: readonly File[], use: FileUse, askLayout: AskLayout): Promise<void> {
  const problems: string[] = [];
  for (const file of files)
    await useFile(file, use, askLayout).catch(({ message }: Error) =>
      problems.push(`Could not use ${file.name}. ${message}`),
    );
  const more = problems.length > MAX_PROBLEMS ? [`${problems.length - MAX_PROBLEMS} more failed.`] : [];
  if (problems.length) throw new Error([...problems.slice(0, MAX_PROBLEMS), ...more].join(' '));
}

/** Puts a picture, movie, gift, LUT, curve or raw file to use. If it is bad, the graph stays. */
async function useFile(file: File, use: FileUse, askLayout: AskLayout): Promise<void> {
  if (/\.acv$/i.test(file.name)) {
    const curves = parseAcv(await file.arrayBuffer());
    return bench.edit(() => setOrAppend(toneCurve, curves));
  }
  const asset = await open(file, askLayout);
  if (!asset) return;
  bench.editWithOpen([asset], () => {
    if (asset.table) setOrAppend(lut, { table: asset.table });
    else if (use.loose) addSource(asset);
    else if (use.insteadOf && bench.cards.value.includes(use.insteadOf)) replaceSource(use.insteadOf, asset);
    else useSource(asset);
  });
}

/** Sets the selected filter if it is of this kind, and otherwise adds one at the end. */
function setOrAppend(factory: FilterFactory, params: object): void {
  const selected = bench.selected.value;
  if (isFilter(selected) && selected.definition === factory.definition) selected.set(params);
  else appendFilter(factory(params));
}

async function open(file: File, askLayout: AskLayout): Promise<Asset | undefined> {
  const { name, type } = file;
  const as = (kind: 'picture' | 'movie' | 'gift' | 'table'): Promise<Asset> =>
    openAsset(specOf(file, { kind, file: name }));
  if (/\.cube$/i.test(name)) return as('table');
  if (type.startsWith('image/') && !/\.raw$/i.test(name)) return as('picture');
  if (/\.(yuv|raw|i420|yv12|nv12|nv21|p010|yuy2|uyvy|rgba|bgra)$/i.test(name)) {
    const layout = await askLayout({ file, guess: layoutInName(name) });
    return layout && openAsset(specOf(file, { kind: 'raw', file: name, layout }));
  }
  if (!type.startsWith('video/') && !/\.(mp4|m4v|mov|webm|mkv)$/i.test(name))
    throw new Error('It is not named as a picture, a movie, a .cube LUT, an .acv curve or raw .yuv frames.');

  const movie = await as('movie');
  if (movie.clip!.duration > MAX_GIFT_SECONDS || file.size > MAX_GIFT_BYTES) return movie;
  try {
    const gift = await as('gift');
    closeAsset(movie);
    return gift;
  } catch (error) {
    if (error instanceof FramepipeError && error.code === 'LAYOUT_UNKNOWN') return movie;
    closeAsset(movie);
    throw error;
  }
}
