import { FramepipeError, show } from '../base/errors.js';
import type { FileSettings } from './alpha-video-options.js';
import type { AlphaPlayerConfig, Orientation } from './formats/alpha-player.js';
import { invalidMetadata } from './formats/field.js';
import type { Metadata } from './formats/metadata.js';
import { looksLikeJson, readEmbedded, readSidecar } from './formats/read-metadata.js';
import { besideOf, isAddress, isFile, nameOf, type Loader } from './load.js';

/** A gift's video, and whatever describes it. */
export interface Located {
  readonly name: string;
  readonly bytes: Uint8Array;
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
  const [bytes, metadata] = await Promise.all([loader.load(source), beside ? readBeside(beside) : undefined]);
  // A damaged config is better refused as JSON than as a movie.
  if (!looksLikeJson(bytes) && !/^[^?]*\.json($|[?#])/i.test(name))
    return {
      name,
      bytes,
      metadata: metadata ?? (hasLayout ? undefined : await readEmbedded(bytes, name)),
    };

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
  return { name: nameOf(video), bytes: await loader.load(video), metadata: config };
}

function windowOrientation(): Orientation {
  return globalThis.innerWidth > globalThis.innerHeight ? 'landscape' : 'portrait';
}
