// Development servers answer with their index page for a file that they lack.
import { capture, Movie, Picture, Sound } from 'framepipe';
import { AlphaVideo } from 'framepipe/player';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { pixelAt } from '../support/images.js';
import { serveStream } from '../support/stream-servers.js';

async function serveAsHtml(body) {
  const { url, close } = await serveStream(({ response }) =>
    response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8' }).end(body),
  );
  onTestFinished(close);
  return url;
}

test.for(['<!doctype html>\n<html>', '\ufeff\n<!-- app -->\n<HTML lang="en">'])(
  'a web page in the place of a file is called that: %j',
  async (page) => {
    const { context } = await setUp();
    const url = await serveAsHtml(page);
    for (const open of [Picture.load, Movie.open, Sound.open, AlphaVideo.open])
      await expectError(
        () => open(url, { context }),
        'LOAD_FAILED',
        /answered with a web page.*public folder/,
      );
  },
);

test('a picture that its server calls HTML still loads', async () => {
  const { context } = await setUp();
  const create = { width: 2, height: 2, channels: 3, background: '#f00' };
  const url = await serveAsHtml(await sharp({ create }).png().toBuffer());
  expect(pixelAt(await capture(await Picture.load(url, { context })), 0, 0)).toEqual([255, 0, 0, 255]);
});
