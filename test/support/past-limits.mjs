// node --expose-gc past-limits.mjs [name]
// Gives the library input past each limit, and prints how each call ended and what it cost.
import { crc32, deflateSync } from 'node:zlib';
import { loadSource } from '../../scripts/load-source.mjs';
import { ffmpeg } from './ffmpeg.js';
import { FRAME, giftMaker, packedFrame, vapJson, withVapBox, yyevaTagOf } from './gifts.js';
import { flat } from './images.js';
import { claimingSize } from './oversized.js';

const library = await loadSource();
const { capture, createHeadlessContext, filters, FrameSource, loadPreset, Movie, Picture, Scene } = library;
const { AlphaVideo, packAlphaVideo } = await library.load('framepipe/player');
const { AnnexBSplitter } = await library.load('/src/media/h265/annex-b-splitter.ts');
const context = await createHeadlessContext({ maxTextureSize: 4096 });

const art = flat(48, 32, [255, 0, 0]);
const { encode } = giftMaker(ffmpeg);
const clip = Buffer.from(await encode(Array(8).fill(packedFrame(art)), { options: ['-bf', '0'] }));
const input = await Picture.load(art, { context });
const still = (file) => ffmpeg([['-f', 'lavfi', '-i', 'color=s=16x16', '-frames:v', '1', file]]);
await capture(await Picture.load(still('out.png'), { context }));
(await AlphaVideo.open(withVapBox(clip, vapJson()), { context })).dispose();

const gift = (json) => {
  const file = withVapBox(clip, json);
  return () => AlphaVideo.open(file, { context, slots: { a: 'name' } });
};
const slot = { srcId: '1', srcTag: 'a', srcType: 'txt', w: 8, h: 8 };
const preset = (count, node) => {
  const nodes = Array.from({ length: count }, (_, index) =>
    node(index ? { node: index - 1 } : { asset: 'input' }),
  );
  const text = JSON.stringify({ version: 1, nodes, outputs: [{ node: count - 1 }] });
  return () => loadPreset(text, { filters, assets: { input } });
};
const movie = (...patches) => {
  const file = Buffer.from(clip);
  for (const [box, offset, value] of patches) file.writeUInt32BE(value, file.lastIndexOf(box) + offset);
  return () => Movie.open(file, { context });
};
// Nothing is really fetched.
globalThis.fetch = async () =>
  new Response(new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(2 ** 20)) }), {
    headers: { 'content-length': 2 ** 40 },
  });
const hugeBlob = (size) => Object.defineProperty(new Blob([]), 'size', { value: size });
const given = (value, call) => () => call(value);

/** Each makes its input, and gives the call to be measured. */
const CASES = {
  'a PNG of 30,000²': () =>
    given(claimingSize(still('out.png'), 30_000, 30_000, crc32), (file) => Picture.load(file, { context })),
  'a JPEG 60,000 wide': () =>
    given(claimingSize(still('out.jpg'), 60_000, 4000), (file) => Picture.load(file, { context })),
  'a picture file of 2 GiB': () => () => Picture.load(hugeBlob(2 ** 31), { context }),
  'a picture address of 1 TiB': () => () => Picture.load('https://camera.test/', { context }),
  'a pushed frame of 20,000²': () => () =>
    new FrameSource({ context }).push(new Uint8Array(9), {
      format: 'I420',
      codedWidth: 20_000,
      codedHeight: 20_000,
    }),
  'a capture of 30,000²': () => () => capture(input, { size: [30_000, 30_000] }),
  'a filter that makes 32,000²': () => () => capture(input.pipe(filters.resize({ width: 32_000 }))),
  'a scene of 30,000²': () => () => new Scene({ context, width: 30_000, height: 30_000 }),
  'a movie of 16,000²': () => movie(['avc1', 28, 16_000 * 0x10001]),
  'a movie that lists 2³¹ frames in 2 kB': () =>
    movie(['stts', 12, 2 ** 31], ['stsz', 8, 1], ['stsz', 12, 2 ** 31], ['stsc', 16, 2 ** 31]),
  'a gift of 1 GiB': () => () => AlphaVideo.open(hugeBlob(2 ** 30), { context }),
  'metadata of 9 MiB': () => gift(' '.repeat(9 * 2 ** 20)),
  'metadata that inflates to 64 MiB': async () => {
    const options = yyevaTagOf(deflateSync(Buffer.alloc(2 ** 26, ' ')).toString('base64'));
    return given(await encode([packedFrame(art)], { options }), (file) => AlphaVideo.open(file, { context }));
  },
  'metadata nested 100,000 deep': () => gift(`{"info":${'['.repeat(1e5)}${']'.repeat(1e5)}}`),
  'a table of 3,000,000 frames': () => gift(vapJson(FRAME, { frame: Array(3e6).fill(0) })),
  '65 slots': () => gift(vapJson(FRAME, { src: Array(65).fill(slot) })),
  '64 slots of 4096²': () => gift(vapJson(FRAME, { src: Array(64).fill({ ...slot, w: 4096, h: 4096 }) })),
  'a slot scaled to 196,608 wide': () => {
    const json = vapJson(FRAME, { src: [{ ...slot, w: 4096 }] });
    return gift({ ...json, info: { ...json.info, w: 1 } });
  },
  'a gift of 10,001 frames to pack': () => () => packAlphaVideo(input, { frames: 10_001 }),
  'a .cube of 129 MiB': () => given(new Uint8Array(129 * 2 ** 20), filters.parseCube),
  'a .cube of size 1000': () => () => filters.parseCube('LUT_3D_SIZE 1000'),
  'a generated table of size 1000': () => () => filters.generateTable((color) => color, 1000),
  'a preset of 5,000,000 characters': () => given(' '.repeat(5e6), (text) => loadPreset(text, { filters })),
  'a preset nested 100,000 deep': () =>
    given(`{"version":1,"nodes":${'['.repeat(1e5)}${']'.repeat(1e5)}}`, (text) =>
      loadPreset(text, { filters }),
    ),
  'a preset of 2001 nodes': () => preset(2001, (link) => ({ filter: 'sepia', inputs: [link] })),
  'a preset of 2,000,000 passes': () =>
    preset(2000, (link) => ({
      filter: 'poissonBlend',
      params: { numIterations: 1000 },
      inputs: [link, link],
    })),
  'an H.265 picture of 200,000 parameter sets': () =>
    given(Buffer.alloc(1.2e6, Buffer.from([0, 0, 1, 34 << 1, 1, 0xc1])), (packet) => {
      const splitter = new AnnexBSplitter(() => {});
      splitter.write(packet, 0);
      return splitter.picture.units.length <= 2 ** 15 && 'thrown away';
    }),
};

const results = {};
for (const [name, prepare] of Object.entries(CASES)) {
  if (!name.includes(process.argv[2] ?? '')) continue;
  const call = await prepare();
  globalThis.gc();
  const [cpu, before] = [process.cpuUsage(), process.memoryUsage.rss()];
  const outcome = await (async () => call())().then(
    (result) => (typeof result === 'string' ? result : 'accepted'),
    (error) => error.code ?? String(error),
  );
  const { user, system } = process.cpuUsage(cpu);
  results[name] = {
    outcome,
    cpuMs: Math.round((user + system) / 1e3),
    grownMB: Math.round((process.memoryUsage.rss() - before) / 1e6),
  };
}
console.log(JSON.stringify(results, null, 1));
process.exit();
