import { FramepipeError, show } from '../base/errors.js';
import { ArrivingFile } from '../media/bytes/arriving-file.js';
import type { FileSettings } from './alpha-video-options.js';
import type { AlphaPlayerConfig, Orientation } from './formats/alpha-player.js';
import { invalidMetadata } from './formats/field.js';
import type { Metadata } from './formats/metadata.js';
import { playableLengthOf } from './formats/mp4-head.js';
import { looksLikeJson, readEmbedded, readSidecar } from './formats/read-metadata.js';
import { besideOf, isAddress, isFile, nameOf, type Loader } from './load.js';

/** A gift's video, and whatever describes it. */
export interface Located {
  readonly name: string;
  /** Still arriving only if its layout is known. */
  readonly bytes: Uint8Array | ArrivingFile;
  readonly metadata?: Metadata | AlphaPlayerConfig;
}

/** `source` is the video, or AlphaPlayer's `config.json`, which names it. */
export async function locate(source: unknown, settings: FileSettings, loader: Loader): Promise<Located> {
  const { alphaSide, colorRect, format, metadata: beside, orientation = windowOrientation() } = settings;
  const hasLayout = !!(alphaSide ?? colorRect ?? format);
  const readBeside = async (file: object | string): Promise<Located['metadata']> =>
    isFile(file)
      ? readSidecar(await loader.load(file), nameOf(file, 'the metadata'), orientation)
      : readSidecar(file, 'the metadata', orientation);
  const name = nameOf(source);
  const [start, metadata] = await Promise.all([
    loadStart(source, loader),
    beside ? readBeside(beside) : undefined,
  ]);
  const describe = async (file: Uint8Array): Promise<Located['metadata']> =>
    metadata ?? (hasLayout ? undefined : readEmbedded(file, name));
  if (start instanceof ArrivingFile) {
    const early = await describe(start.received);
    if (early ?? hasLayout) return { name, bytes: start, metadata: early };
  }
  const bytes = start instanceof ArrivingFile ? await start.whole : start;
  // A damaged config is better refused as JSON than as a movie.
  if (!looksLikeJson(bytes) && !/^[^?]*\.json($|[?#])/i.test(name))
    return { name, bytes, metadata: await describe(bytes) };

  const config = await readSidecar(bytes, name, orientation);
  if (config.format !== 'alphaplayer' || !isAddress(source)) {
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `There is JSON, and no video, in ${name}. Open the video, and pass this file as { metadata }.`,
    );
  }
  const segments = config.path.split(/[/\\]/);
  if (!segments[0] || segments[0].includes(':') || segments.includes('..'))
    throw invalidMetadata(`The path in ${name} is ${show(config.path)}, and must lie within its folder`);
  const video = besideOf(source, segments, loader.context);
  return { name: nameOf(video), bytes: await loadStart(video, loader), metadata: config };
}

/** The whole file, unless it is an MP4 that can be played while the rest comes. */
async function loadStart(source: unknown, loader: Loader): Promise<Uint8Array | ArrivingFile> {
  const file = new ArrivingFile((onProgress) => loader.load(source, onProgress));
  file.length = (await file.until(playableLengthOf)) ?? 0;
  return file.received.length < file.length ? file : file.whole;
}

function windowOrientation(): Orientation {
  return globalThis.innerWidth > globalThis.innerHeight ? 'landscape' : 'portrait';
}
