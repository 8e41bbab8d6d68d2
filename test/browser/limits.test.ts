import { expect, test } from 'vitest';
import { expectError } from '../support/graph.js';
import { claimingSize } from '../support/oversized.js';
import { ffmpeg, setUp } from '../support/page.js';
import { spyOn } from '../support/stubs.js';

test.for(['png', 'gif', 'jpg'])('a %s that claims 20,000² is refused before it is decoded', async (type) => {
  const { picture } = setUp();
  const file = await ffmpeg([['-f', 'lavfi', '-i', 'color=s=24x16', '-frames:v', '1', `out.${type}`]]);
  expect(await picture(file)).toMatchObject({ width: 24, height: 16 });
  const decodes = spyOn(globalThis, 'createImageBitmap');
  await expectError(() => picture(claimingSize(file, 20_000, 19_000)), 'TOO_LARGE', /20000×19000/);
  expect(decodes).not.toHaveBeenCalled();
});

test('so is a drawing, before it is rasterised', async () => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="20000" height="20000"/>';
  const decodes = spyOn(globalThis, 'createImageBitmap');
  await expectError(() => setUp().picture(new Blob([svg], { type: 'image/svg+xml' })), 'TOO_LARGE', /20000/);
  expect(decodes).not.toHaveBeenCalled();
});

test('an answer that says it is 1 GiB long is dropped unread', async () => {
  let [chunks, isCancelled] = [0, false];
  const body = new ReadableStream({
    pull: (stream) => stream.enqueue(new Uint8Array(++chunks)),
    cancel: () => void (isCancelled = true),
  });
  spyOn(globalThis, 'fetch').mockResolvedValue(
    new Response(body, { headers: { 'content-length': 2 ** 30 } }),
  );
  await expectError(() => setUp().picture('/camera'), 'TOO_LARGE', /camera.*512 MiB/);
  await expect.poll(() => isCancelled).toBe(true);
  expect(chunks).toBeLessThan(10);
});
