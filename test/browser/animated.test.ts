import { capture, FrameSource } from 'framepipe';
import lottie from 'lottie-web/build/player/lottie_light_canvas.js';
import { expect, onTestFinished, test } from 'vitest';
import { checkAnimated } from '../support/animated-checks.js';
import { CLEAR, pixelAt, RED } from '../support/images.js';
import { createCanvas, ffmpeg, setUp } from '../support/page.js';

checkAnimated(setUp, ffmpeg);

test('Lottie comes through a canvas, as its guide shows', async () => {
  const linear = { i: { x: 1, y: 1 }, o: { x: 0, y: 0 } };
  const slide = {
    a: 1,
    k: [
      { t: 0, s: [0, 0, 0], ...linear },
      { t: 10, s: [40, 0, 0] },
    ],
  };
  const square = { ty: 1, sw: 10, sh: 10, sc: '#ff0000', ip: 0, op: 10, st: 0, ks: { p: slide } };
  const animationData = { v: '5.7.0', fr: 10, ip: 0, op: 10, w: 50, h: 10, assets: [], layers: [square] };
  const canvas = createCanvas(50, 10);
  const animation = lottie.loadAnimation({
    renderer: 'canvas',
    autoplay: false,
    animationData,
    rendererSettings: { context: canvas.getContext('2d'), clearCanvas: true },
  });
  onTestFinished(() => animation.destroy());
  await new Promise((resolve) => animation.addEventListener('DOMLoaded', resolve));
  const sticker = new FrameSource({ context: setUp().context });
  animation.goToAndStop(500);
  sticker.push(canvas, { timestamp: 5e5 });
  const image = await capture(sticker);
  expect([5, 25, 35].map((x) => pixelAt(image, x, 5))).toEqual([CLEAR, RED, CLEAR]);
});
