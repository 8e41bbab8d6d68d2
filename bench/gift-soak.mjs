// Queues 500 gifts, 5% of them broken, and hides the tab for a spell. It fails if one does not settle as it
// should, a stale frame shows or memory grows.
// node bench/gift-soak.mjs [--renderer=swiftshader|gl|gpu]
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { ffmpeg } from '../test/support/ffmpeg.js';
import { giftMaker } from '../test/support/gifts.js';
import { serve } from './gift/server.mjs';
import { launchUnattended } from './gift/unattended.mjs';

const [BATCHES, BATCH] = [5, 100];
const HIDDEN_MS = 15_000;
const MAX_HEAP_GROWTH = 2 ** 20;

const { values: options } = parseArgs({ options: { renderer: { type: 'string', default: 'swiftshader' } } });
const { plain, slotted } = giftMaker(ffmpeg);
const brief = { frames: 3, rate: 60 };
const server = await serve({
  red: await plain([255, 0, 0, 255], brief),
  slot: await slotted({}, brief),
  page: Buffer.from('<html>'),
});

const { send, close } = launchUnattended(options.renderer);
try {
  const tab = await send('Target.createTarget', { url: `${server.url}soak.html` });
  const { sessionId } = await send('Target.attachToTarget', { ...tab, flatten: true });
  const evaluate = async (expression) =>
    (await send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true }, sessionId))
      .result.value;
  while (!(await evaluate("'soak' in window"))) await sleep(200);

  const rows = [];
  for (let batch = 0; batch < BATCHES; batch++) {
    const playing = evaluate(`soak(${batch * BATCH}, ${(batch + 1) * BATCH})`);
    if (batch === 2) {
      const other = await send('Target.createTarget', { url: 'about:blank' });
      await sleep(HIDDEN_MS);
      await send('Target.closeTarget', other);
      await send('Target.activateTarget', tab);
    }
    const { outcomes, ...figures } = await playing;
    await send('HeapProfiler.collectGarbage', {}, sessionId);
    const { usedSize, backingStorageSize } = await send('Runtime.getHeapUsage', {}, sessionId);
    rows.push({ ...outcomes, ...figures, heapBytes: usedSize + backingStorageSize });
  }
  console.table(rows);

  const [warm, last] = [rows[1], rows.at(-1)];
  const checks = {
    'all settle': last.played === 0.95 * BATCHES * BATCH && last.failed === 0.05 * BATCHES * BATCH,
    'the queue moves while hidden': last.settledHidden > 0,
    'no stale frame': last.stale === 0,
    'memory is flat':
      last.heapBytes - warm.heapBytes < MAX_HEAP_GROWTH && last.gpuBytes <= warm.gpuBytes && !last.references,
    'no page error': !last.errors,
  };
  for (const [name, holds] of Object.entries(checks)) console.log(`${holds ? 'ok' : 'FAILED'}: ${name}`);
  if (Object.values(checks).includes(false)) process.exitCode = 1;
} finally {
  await close();
  await server.close();
}
