// A display shades only the parts of a gift that show something.
import { Display } from 'framepipe';
import { opacity } from 'framepipe/filters';
import { AlphaVideo } from 'framepipe/player';
import { expect, test } from 'vitest';
import { findLitTiles } from '../../src/player/lit-tiles.js';
import { maxDifference } from '../support/compare.js';
import { collage, disc, giftMaker, grey } from '../support/gifts.js';
import { BLUE, flat, premultiplied } from '../support/images.js';
import { createCanvas, ffmpeg, pixelsOf, setUp } from '../support/page.js';

const { encode, slotted } = giftMaker(ffmpeg);

/** A disc that moves, a glow with no alpha, and a shadow with no colour. */
const frames = [0, 1, 2].map((index) =>
  collage(384, 256, [
    [premultiplied(disc()), 7 + 61 * index, 9 + 83 * index],
    [grey(disc()), 199 + 61 * index, 9 + 83 * index],
    [flat(3, 3, [0, 0, 200]), 189 - 40 * index, 16 * index],
    [flat(2, 2, [200, 200, 200]), 192 + 48 * index, 254],
  ]),
);
const file = await encode(frames);

/** A filter between a gift and a display has all of it drawn. */
function showBothWays(video, size, options) {
  const [sparse, whole] = [video, video.pipe(opacity({ opacity: 1 }))].map((node) => {
    const canvas = createCanvas(...size);
    node.pipe(new Display(canvas, options));
    return canvas;
  });
  return () => {
    video.context.render();
    return [sparse, whole].map((canvas) => premultiplied(pixelsOf(canvas)));
  };
}

test.for([
  [[192, 256], {}],
  [[101, 177], { mirror: true }],
  [[333, 150], { fit: 'cover', background: [0, 0.5, 0] }],
  [[500, 611], { fit: 'fill' }],
])('at %o with %o, the picture is that of a whole draw', async ([size, options]) => {
  const video = await AlphaVideo.open(file, { context: setUp().context, alphaSide: 'right' });
  const draw = showBothWays(video, size, options);
  for await (const { index } of video.frames())
    expect(maxDifference(...draw()), `frame ${index}`).toBeLessThanOrEqual(1);
});

test('a slot shows over a part that is clear', async () => {
  const video = await AlphaVideo.open(await slotted({}), {
    context: setUp().context,
    slots: { slot: flat(2, 2, BLUE) },
  });
  const [sparse] = showBothWays(video, [48, 32])();
  expect(maxDifference(sparse, BLUE)).toBeLessThanOrEqual(3);
});

test('one lit pixel lights only the tiles within reach of it', () => {
  const plane = (width, height, level) => ({
    bytes: new Uint8Array(width * height).fill(level),
    stride: width,
  });
  const planes = [plane(1440, 1280, 17), plane(720, 640, 128), plane(720, 640, 128)];
  const packing = { colorRect: [720, 0, 720, 1280], alphaRect: [0, 0, 720, 1280] };
  const litRows = () =>
    findLitTiles({ planes, size: [1440, 1280], matrix: 'bt709', fullRange: false }, packing, [])
      .map((lit, row) => [row, lit])
      .filter(([, lit]) => lit);
  expect(litRows()).toEqual([]);
  planes[0].bytes[100 * 1440 + 720 + 61] = 18;
  planes[2].bytes[630 * 720 + 8] = 129;
  expect(litRows()).toEqual([
    [2, 0b110],
    [31, 0b1],
  ]);
});
