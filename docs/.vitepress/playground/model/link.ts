// A link's fragment is `#v1=` and then a sketch: JSON, deflated, in base64url. Browsers never send a fragment.
import { pixelFormats, type Preset } from 'framepipe';
import * as v from 'valibot';
import { SAMPLE_IDS } from './samples.js';
import type { Sketch } from './sketch.js';

const VERSION = '1';
const MAX_BYTES = 2 ** 18;
const MAX_CARDS = 200;

const name = v.pipe(v.string(), v.maxLength(255));
const coordinate = v.pipe(v.number(), v.minValue(-1e6), v.maxValue(1e6));
const cards = v.pipe(v.array(v.unknown()), v.maxLength(MAX_CARDS));
const layout = v.object({
  format: v.picklist(pixelFormats()),
  codedWidth: v.number(),
  codedHeight: v.number(),
});

const SKETCH = v.object({
  // `loadPreset` checks the rest of it.
  preset: v.looseObject({ nodes: cards, outputs: cards }),
  assets: v.pipe(
    v.record(
      name,
      v.variant('kind', [
        v.object({ kind: v.literal('sample'), id: v.picklist(SAMPLE_IDS) }),
        v.object({ kind: v.literal('camera') }),
        v.object({ kind: v.picklist(['picture', 'movie', 'gift', 'stream', 'table']), file: name }),
        v.object({ kind: v.literal('raw'), file: name, layout }),
      ]),
    ),
    v.maxEntries(32),
  ),
  shaders: v.record(v.pipe(v.string(), v.regex(/^custom\d{1,4}$/)), v.string()),
  places: v.array(v.nullable(v.tuple([coordinate, coordinate]))),
});

/** It refuses a sketch that `readLink` would. */
export async function writeLink(sketch: Sketch): Promise<string> {
  const json = new Blob([JSON.stringify(sketch)]);
  if (json.size > MAX_BYTES || !v.is(SKETCH, sketch))
    throw new Error('This graph is too large for a link. Copy it as TypeScript instead.');
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
  return `#v${VERSION}=${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** The sketch in a URL's fragment, or undefined if the fragment is not meant as one. */
export async function readLink(fragment: string): Promise<Sketch | undefined> {
  // What follows the data, such as a sentence's full stop, is no part of it.
  const [, version, data] = /^#v(\d+)(?:=|%3D)([\w-]*)/i.exec(fragment) ?? [];
  if (data === undefined) return;
  if (version !== VERSION)
    throw new Error(`This link is version ${version}, and this playground reads version ${VERSION}.`);
  const result = v.safeParse(SKETCH, await unpack(data));
  if (result.success) return { ...result.output, preset: result.output.preset as unknown as Preset };
  const [issue] = result.issues;
  throw new Error(`This link's ${v.getDotPath(issue) ?? 'graph'} is wrong. ${issue.message.slice(0, 200)}.`);
}

async function unpack(data: string): Promise<unknown> {
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      if ((length += chunk.length) > MAX_BYTES) stream.error();
      else stream.enqueue(chunk);
    },
  });
  try {
    const binary = atob(data.replaceAll('-', '+').replaceAll('_', '/'));
    const packed = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]).stream();
    return await new Response(
      packed.pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit),
    ).json();
  } catch (cause) {
    const problem =
      length > MAX_BYTES
        ? `holds more than ${MAX_BYTES / 1024} KiB, which is the limit`
        : 'is cut short or damaged. Copy the whole of it again';
    throw new Error(`This link ${problem}.`, { cause });
  }
}
