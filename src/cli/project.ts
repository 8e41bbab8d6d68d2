import { openAsBlob } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { Mixer, Sound } from '../audio/index.js';
import { argumentError, coded, FramepipeError, show } from '../base/errors.js';
import { BaseNode, GraphNode } from '../core/index.js';
import * as filters from '../filters/index.js';
import { AlphaVideo } from '../player/index.js';
import { loadPreset, type Preset, type PresetAssets, type PresetPart } from '../preset/index.js';
import { assetsOf, invalidPreset, readPreset } from '../preset/read-preset.js';
import { Scene, Transition } from '../scene/index.js';
import { Captions, Clock, Movie, Picture, TextSource } from '../sources/index.js';
import { decodeCaptions, parseCaptions } from '../sources/text/parse-captions.js';
import { Timeline } from '../timeline/index.js';
import type { Job } from './command.js';
import { isPicture } from './files.js';

const KINDS = [Captions, Clock, Mixer, Scene, TextSource, Timeline, Transition];

/** A preset with its assets opened. */
export interface Project {
  /** The preset's own, and those of its assets. */
  readonly files: readonly string[];
  /** `given` are the assets that were left unopened. */
  load(given?: PresetAssets): LoadedProject;
}

export interface LoadedProject {
  readonly picture: GraphNode;
  /** The first mixer among its outputs. */
  readonly mixer: Mixer | undefined;
  dispose(): void;
}

export async function openProject(job: Job, path: string, except?: string): Promise<Project> {
  const preset: Preset = readPreset(await readFile(path, 'utf8'));
  const folder = await realpath((job.flags.assets as string | undefined) ?? dirname(path));
  const assets = new Map<string, unknown>();
  const files = [path];
  for (const [name, field] of assetsOf(preset)) {
    if (name === except) continue;
    const [, written = name, tag = ''] = /^(.*\.\w+)#([^#./]*)$/.exec(name) ?? [];
    const file = await locate(folder, written, field);
    const asset = await openAsset(job, file, written, tag).catch((cause: unknown) => {
      const { code, message } = coded(cause, 'LOAD_FAILED', 'It could not be read.');
      throw new FramepipeError(code, `The preset's ${field} is ${show(name)}. ${message}`, { cause });
    });
    files.push(file);
    assets.set(name, asset);
    // A timeline wakes those that it needs, and there may be more files than decoders.
    if (
      asset instanceof Movie &&
      preset.nodes.some(({ clips }) =>
        clips?.some(({ source }) => 'asset' in source && source.asset === name),
      )
    )
      asset.suspend();
  }
  const load = (given?: PresetAssets): LoadedProject => {
    const { context } = job;
    const loaded = loadPreset<PresetPart>(preset, {
      filters,
      kinds: KINDS,
      assets: { ...Object.fromEntries(assets), ...given },
      context,
    });
    const picture = loaded.outputs.find((output: BaseNode) => output instanceof GraphNode) as
      GraphNode | undefined;
    if (!picture) throw invalidPreset('outputs', 'have no picture. Name a timeline or another node.');
    return {
      picture,
      mixer: loaded.outputs.find((output) => output instanceof Mixer),
      dispose: () => loaded.dispose(),
    };
  };
  return { files, load };
}

/** Links are followed before the check, so none leads out of the folder. */
async function locate(folder: string, name: string, field: string): Promise<string> {
  const isInside = (path: string): boolean => {
    const way = relative(folder, path);
    return way.split(sep)[0] !== '..' && !isAbsolute(way);
  };
  // A project that was saved on Windows has its separators.
  const path = resolve(folder, name.replaceAll('\\', '/'));
  const real = isInside(path) ? await realpath(path).catch(() => undefined) : path;
  if (real && !isInside(real))
    throw invalidPreset(
      field,
      `is ${show(name)}, which lies outside ${folder}. Move it there, or pass --assets.`,
    );
  if (real && (await stat(real)).isFile()) return real;
  throw invalidPreset(field, `needs the asset ${show(name)}, and ${folder} has no such file.`);
}

/** `name` says what kind of file it is. */
async function openAsset(
  { context, signal }: Job,
  file: string,
  name: string,
  tag: string,
): Promise<unknown> {
  const options = { context, signal };
  if (isPicture(name)) return Picture.load(file, options);
  if (/\.(ttf|otf|woff2?)$/i.test(name)) return readFile(file);
  if (/\.cube$/i.test(name)) return filters.parseCube(await readFile(file, 'utf8'));
  if (/\.(srt|vtt)$/i.test(name)) return parseCaptions(decodeCaptions(name, await readFile(file), 'utf-8'));
  const blob = await openAsBlob(file);
  if ((await blob.slice(0, 64).text()).includes('#EXTM3U'))
    throw argumentError('It is a playlist, which could name files anywhere. Use one file.');
  // As bytes, so that nothing beside it is looked for.
  if (tag.startsWith('gift')) return AlphaVideo.open(blob, options);
  const isSound = tag.startsWith('sound') || /\.(mp3|m4a|aac|wav|flac|ogg|oga|opus)$/i.test(name);
  return isSound ? Sound.open(file, options) : Movie.open(file, options);
}
