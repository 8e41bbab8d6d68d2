// Runs an 18-tile wall, a call and the gift queue on one context, loses it three times and hides the tab
// twice. It plots memory, and fails if that grows or anything goes wrong. docs/testing.md has the method.
// node bench/soak.mjs [--minutes=20] [--renderer=swiftshader|gl|gpu] [--plot=.cache/soak.svg]
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { ffmpeg } from '../test/support/ffmpeg.js';
import { giftMaker } from '../test/support/gifts.js';
import { serveStream } from '../test/support/stream-servers.js';
import { flvPieces, tagsOf } from '../test/support/streams.js';
import { serve } from './server.mjs';
import { plot } from './soak/plot.mjs';
import { launchUnattended } from './soak/unattended.mjs';
import { median } from './statistics.js';

const SAMPLES = 80;
/** By the number of the sample that they follow. */
const LOSSES = [10, 30, 50];
/** The first tab to cover the page costs Chromium's GPU process 10 MB for good, so one comes before both quarters. */
const HIDINGS = [4, 36];
const HIDDEN_SAMPLES = 4;
/** How far the last quarter's median may lie above the second's: by a share, and an amount. */
const SERIES = {
  'Script heap and buffers, MB': [0, 1],
  "Framepipe's textures, MB": [0.1, 0],
  'Renderer process, MB': [0.1, 0],
  'GPU process, MB': [0.1, 0],
  'GL objects, frames, codecs, workers, timers, listeners and URLs held': [0.1, 0],
  'DOM nodes': [0.1, 0],
  // A burst of gifts that is being played has about this many.
  'DOM listeners': [0, 40],
};

const { values: options } = parseArgs({
  options: {
    minutes: { type: 'string', default: '20' },
    renderer: { type: 'string', default: 'swiftshader' },
    plot: { type: 'string', default: '.cache/soak.svg' },
  },
});

async function makeFiles() {
  const { plain, slotted } = giftMaker(ffmpeg);
  const brief = { frames: 3, rate: 30 };
  const source = 'color=s=160x90:r=2:d=5,format=yuv420p,geq=lum=120:cb=90:cr=170';
  const clip = (...output) => ffmpeg([['-f', 'lavfi', '-i', source, '-colorspace', 'smpte170m', ...output]]);
  return {
    red: await plain([255, 0, 0, 255], brief),
    slot: await slotted({}, brief),
    page: Buffer.from('<html>'),
    h264: clip('-crf', '4', 'out.mp4'),
    flv: clip('-c:v', 'libx264', '-crf', '4', '-bf', '0', '-g', '4', 'out.flv'),
    h265: clip('-x265-params', 'log-level=none:crf=4:bframes=0:keyint=5:aud=1:repeat-headers=1', 'out.hevc'),
  };
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** What `read` gives once that `holds`, or after a minute. */
async function eventually(read, holds) {
  for (const deadline = Date.now() + 60_000; ; await sleep(250)) {
    const value = await read();
    if (holds(value) || Date.now() > deadline) return value;
  }
}

const files = await makeFiles();
// Each connection is cut after its five seconds, so that the live tiles reconnect all the time.
const camera = await serveStream((viewer) => viewer.play(flvPieces(tagsOf(files.flv))).then(viewer.cut));
const server = await serve({ folder: 'soak', files: { ...files, camera: Buffer.from(camera.url) } });
const { send, close } = launchUnattended(options.renderer);
try {
  const tab = await send('Target.createTarget', { url: server.url });
  const { sessionId } = await send('Target.attachToTarget', { ...tab, flatten: true });
  const ask = (method, params) => send(method, params, sessionId);
  const evaluate = async (expression) => {
    const { result, exceptionDetails } = await ask('Runtime.evaluate', {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(`${expression}: ${result.description}`);
    return result.value;
  };

  async function memory({ gpuBytes, held }) {
    await ask('HeapProfiler.collectGarbage');
    // As with garbage: the browser's processes keep caches and freed pages until memory is short.
    await send('Memory.simulatePressureNotification', { level: 'critical' });
    const { usedSize, backingStorageSize } = await ask('Runtime.getHeapUsage');
    const { nodes, jsEventListeners } = await ask('Memory.getDOMCounters');
    const { processInfo } = await send('SystemInfo.getProcessInfo');
    const resident = (kind) => {
      const ids = processInfo.filter(({ type }) => type === kind).map(({ id }) => id);
      return (
        1024 *
        Math.max(
          ...String(execFileSync('ps', ['-o', 'rss=', '-p', ids.join()]))
            .split('\n')
            .map(Number),
        )
      );
    };
    const bytes = [usedSize + backingStorageSize, gpuBytes, resident('renderer'), resident('GPU')];
    return [...bytes.map((count) => count / 1e6), sum(Object.values(held)), nodes, jsEventListeners];
  }

  // Vite's first start can take minutes on a busy machine.
  while (!(await evaluate("'soak' in window"))) await sleep(500);
  const began = Date.now();
  const rows = [];
  const wrongTiles = [];
  let cover;
  for (let sample = 1; sample <= SAMPLES; sample++) {
    await sleep(Math.max(0, began + (sample / SAMPLES) * options.minutes * 60e3 - Date.now()));
    if (!cover)
      wrongTiles.push(
        ...(await eventually(
          () => evaluate('soak.wrongTiles()'),
          (tiles) => !tiles.length,
        )),
      );
    const figures = await eventually(
      () => evaluate('soak.figures()'),
      ({ restored }) => restored === LOSSES.filter((lost) => lost < sample).length,
    );
    const row = { minute: (Date.now() - began) / 60e3, figures, memory: await memory(figures) };
    rows.push(row);
    console.log(
      [row.minute, ...row.memory].map((value) => value.toFixed(1).padStart(8)).join(''),
      `${figures.gifts} gifts`,
    );
    if (sample < SAMPLES) await evaluate('soak.disturb()');
    if (LOSSES.includes(sample)) await evaluate('soak.lose()');
    if (HIDINGS.includes(sample)) cover = await send('Target.createTarget', { url: 'about:blank' });
    if (HIDINGS.includes(sample - HIDDEN_SAMPLES)) {
      await send('Target.closeTarget', cover);
      await send('Target.activateTarget', tab);
      cover = undefined;
    }
  }
  const queued = await evaluate('soak.stopGifts()');
  const { held, ...last } = await evaluate('soak.figures()');
  await evaluate('soak.dispose()');
  const left = await eventually(
    () => evaluate('soak.held()'),
    (kinds) => !Object.keys(kinds).length,
  );

  const series = Object.fromEntries(
    Object.keys(SERIES).map((name, at) => [name, rows.map((row) => row.memory[at])]),
  );
  const minutes = rows.map(({ minute }) => minute);
  writeFileSync(
    options.plot,
    plot(
      minutes,
      series,
      LOSSES.map((sample) => minutes[sample - 1]),
    ),
  );
  const quarters = Object.entries(series).map(([name, values]) => {
    const [second, fourth] = [1, 3].map((index) =>
      median(values.slice((index * SAMPLES) / 4, ((index + 1) * SAMPLES) / 4)),
    );
    const [share, amount] = SERIES[name];
    return { name, second, fourth, flat: fourth <= second * (1 + share) + amount };
  });
  console.table(quarters);
  console.log({ ...last, wrongTiles, held, left, plot: options.plot });

  const framesAt = (sample) => rows[sample - 1].figures.callFrames;
  const checks = {
    'memory is flat': quarters.every(({ flat }) => flat),
    'the context came back three times': last.restored === LOSSES.length,
    'every tile is right': !wrongTiles.length,
    'the live tiles kept coming back': last.reconnections > options.minutes * 10,
    'the call went on, hidden too':
      HIDINGS.every((sample) => framesAt(sample + HIDDEN_SAMPLES) > framesAt(sample + 1)) &&
      last.callFrames > framesAt(LOSSES.at(-1) + 5),
    'every gift settled as it should': last.gifts === queued && !last.wrongOutcomes,
    'the queue moved while hidden': last.settledHidden > 0,
    'no stale gift showed': !last.staleFrames,
    'nothing is left once all is disposed': !Object.keys(left).length,
    'no error': !last.errors.length,
  };
  for (const [name, holds] of Object.entries(checks)) console.log(`${holds ? 'ok' : 'FAILED'}: ${name}`);
  if (Object.values(checks).includes(false)) process.exitCode = 1;
} finally {
  await close();
  await server.close();
  camera.close();
}
