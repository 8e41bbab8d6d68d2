import { lazy } from '../../base/lazy.js';
import { FramepipeError } from '../../base/errors.js';
import { inflater } from '../../base/zlib.js';
import { readAtMost } from '../load.js';
import { ORIENTATIONS, readAlphaPlayer, type AlphaPlayerConfig, type Orientation } from './alpha-player.js';
import { boxesOf } from '../../media/mp4/boxes.js';
import { Field, invalidMetadata } from './field.js';
import { MAX_METADATA_BYTES, type Metadata } from './metadata.js';
import { readVap } from './vap.js';
import { readYyeva } from './yyeva.js';

const YYEVA_START = 'yyeffectmp4json[[';
const YYEVA_END = ']]yyeffectmp4json';

/** What an MP4 carries inside it: a `vapc` box, or else YYEVA's tag. */
export async function readEmbedded(file: Uint8Array, name: string): Promise<Metadata | undefined> {
  let moov: Uint8Array | undefined;
  for (const { type, body } of boxesOf(file)) {
    if (type === 'vapc') return readVap(parse(body, `the vapc box of ${name}`, JSON.parse));
    if (type === 'moov') moov = body;
  }
  const text = new TextDecoder().decode(moov);
  const start = text.indexOf(YYEVA_START);
  if (start < 0) return;
  const tag = `the YYEVA tag of ${name}`;
  const base64 = text.slice(start + YYEVA_START.length, text.indexOf(YYEVA_END, start));
  return readYyeva(parse(await inflate(base64, tag), tag, JSON.parse));
}

/** Whether a file starts as JSON does, which no video does. */
export function looksLikeJson(file: Uint8Array): boolean {
  return /^\s*(\{|\/[/*])/.test(new TextDecoder().decode(file.subarray(0, 256)));
}

/** A JSON file beside the video, as bytes or already parsed. People edit these, so commas and comments are forgiven. */
export async function readSidecar(
  file: Uint8Array | object,
  name: string,
  orientation: Orientation,
): Promise<Metadata | AlphaPlayerConfig> {
  const json =
    file instanceof Uint8Array
      ? parse(file, name, (await lazy('JSON metadata', import('json5'))).default.parse)
      : new Field(file, name);
  if (json.get('info').present) return readVap(json);
  if (json.get('descript').present) return readYyeva(json);
  if (ORIENTATIONS.some((key) => json.get(key).present)) return readAlphaPlayer(json, orientation);
  throw invalidMetadata(
    `Found none of VAP's info, YYEVA's descript and AlphaPlayer's portrait or landscape in ${name}`,
  );
}

function parse(bytes: Uint8Array, name: string, parser: (text: string) => unknown): Field {
  if (bytes.length > MAX_METADATA_BYTES) throw tooLarge(name);
  try {
    return new Field(parser(new TextDecoder().decode(bytes)), name);
  } catch (cause) {
    throw invalidMetadata(`Could not read ${name} as JSON in UTF-8 (${String(cause)})`, cause);
  }
}

async function inflate(base64: string, name: string): Promise<Uint8Array> {
  if (base64.length > MAX_METADATA_BYTES) throw tooLarge(name);
  let json: Uint8Array | undefined;
  try {
    const deflated = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
    json = await readAtMost(deflated.stream().pipeThrough(await inflater()), MAX_METADATA_BYTES);
  } catch (cause) {
    throw invalidMetadata(`Could not inflate ${name} (${String(cause)})`, cause);
  }
  if (!json) throw tooLarge(name);
  return json;
}

function tooLarge(name: string): FramepipeError {
  return new FramepipeError(
    'TOO_LARGE',
    `There is more than ${MAX_METADATA_BYTES / 2 ** 20} MiB of metadata in ${name}. Export the gift with fewer slots or frames.`,
  );
}
