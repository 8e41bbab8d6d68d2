import { capture, TextSource } from 'framepipe';
import { expect, onTestFinished, test } from 'vitest';
import { colorFont } from '../support/color-font.js';
import { maxDifference } from '../support/compare.js';
import { pixelAt } from '../support/images.js';
import { setUp } from '../support/page.js';

test('a worker paints text as the page does, with fonts from files', async () => {
  const worker = new Worker(new URL('../support/text-worker.js', import.meta.url), { type: 'module' });
  onTestFinished(() => worker.terminate());
  const inWorker = (options) =>
    new Promise((resolve, reject) => {
      Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject });
      worker.postMessage(options);
    });
  const fonts = [{ family: 'Squares', source: colorFont('a', [0, 128, 255]) }];
  const options = {
    text: 'aa aa a',
    fonts,
    fontSize: 20,
    lineHeight: 1,
    maxWidth: 60,
    background: 'red',
  };
  const painted = await inWorker(options);
  expect(painted.message).toBeUndefined();
  expect(pixelAt(painted, 30, 10)).toEqual([0, 128, 255, 255]);
  const onPage = await capture(new TextSource({ ...options, context: setUp().context }));
  expect([painted.width, painted.height, maxDifference(painted, onPage)]).toEqual([
    onPage.width,
    onPage.height,
    0,
  ]);
  expect(await inWorker({ text: 'a', fonts: [{ family: 'Bad', source: new Uint8Array(9) }] })).toMatchObject({
    message: expect.stringContaining('fonts[0].source'),
  });
});
