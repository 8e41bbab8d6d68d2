// Applies a preset to every picture and movie in a folder:
//   node examples/apply-preset.mjs examples/warm-film.json <input folder> <output folder>
import {
  mkdir,
  readdir,
  readFile,
  realpath,
  rename,
  rm,
  writeFile,
} from 'node:fs/promises';
import { extname, join } from 'node:path';
import {
  captureBlob,
  FrameSource,
  loadPreset,
  Movie,
  MovieWriter,
  Picture,
} from 'framepipe';
import * as filters from 'framepipe/filters';
import { createHeadlessContext } from 'framepipe/node';

const PICTURES = {
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.png': 'image/png',
  '.webp': 'image/webp',
  '.avif': 'image/avif',
};
const MOVIES = {
  '.mp4': 'mp4',
  '.m4v': 'mp4',
  '.mov': 'mp4',
  '.webm': 'webm',
  '.mkv': 'webm',
};

const kindOf = (name, kinds) => kinds[extname(name).toLowerCase()];

function showProgress(share, name) {
  if (!process.stderr.isTTY) return;
  const bar = '█'.repeat(Math.round(share * 30)).padEnd(30, '░');
  const line = `${bar} ${(share * 100).toFixed().padStart(3)}% ${name}`;
  process.stderr.write(`\r${line.slice(0, process.stderr.columns - 1)}\x1b[K`);
}

function say(message) {
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  console.error(message);
}

async function render(from, to, { preset, context, signal, onProgress }) {
  const container = kindOf(from, MOVIES);
  const input = await (container
    ? Movie.open(from, { context, signal })
    : Picture.load(from, { context, signal }));
  // A file gets its real name only when it is whole.
  const partial = `${to}.part`;
  let look, writer;
  try {
    look = loadPreset(preset, { filters, assets: { input } });
    if (input instanceof Movie) {
      writer = look.output.pipe(new MovieWriter({ to: partial, container }));
      await writer.transcode(input, { signal, onProgress });
    } else {
      const blob = await captureBlob(look.output, {
        type: kindOf(from, PICTURES),
        quality: 0.9,
        signal,
      });
      await writeFile(partial, blob.stream());
    }
    await rename(partial, to);
  } finally {
    for (const part of [writer, look, input]) part?.dispose();
    await rm(partial, { force: true });
  }
}

async function main(presetPath, inputFolder, outputFolder) {
  if (!outputFolder)
    throw new Error(
      'Usage: node apply-preset.mjs <preset.json> <input folder> <output folder>',
    );
  const preset = await readFile(presetPath, 'utf8');
  const names = (await readdir(inputFolder)).filter(
    (name) => !name.startsWith('.') && kindOf(name, { ...PICTURES, ...MOVIES }),
  );
  await mkdir(outputFolder, { recursive: true });
  if ((await realpath(inputFolder)) === (await realpath(outputFolder)))
    throw new Error(
      'That would replace the originals. Choose another output folder.',
    );

  const context = await createHeadlessContext();
  const interrupt = new AbortController();
  const { signal } = interrupt;
  process.once('SIGINT', () => interrupt.abort());
  let written = 0;
  try {
    // A bad preset is one error, not one for each file.
    loadPreset(preset, {
      filters,
      assets: { input: new FrameSource({ context }) },
    }).dispose();
    for (const [index, name] of names.entries()) {
      if (signal.aborted) break;
      const onProgress = (share) =>
        showProgress((index + share) / names.length, name);
      onProgress(0);
      await render(join(inputFolder, name), join(outputFolder, name), {
        preset,
        context,
        signal,
        onProgress,
      }).then(
        () => written++,
        (error) => say(`${name}: ${error.message}`),
      );
    }
  } finally {
    context.dispose();
  }
  say(`Wrote ${written} of ${names.length} files to ${outputFolder}.`);
  if (written < names.length) process.exitCode = 1;
}

await main(...process.argv.slice(2)).catch((error) => {
  say(error.message);
  process.exitCode = 1;
});
