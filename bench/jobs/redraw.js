// Frames of which little changes, or little shows. Each is set beside the same graph with all of it changed or shown.
import { createContext, Display, FrameSource, Picture, Scene } from 'framepipe';
import { bilateral, gaussianBlur, hue, multiplyBlend, sharpen, vignette } from 'framepipe/filters';
import { flat, photo } from '../../test/support/images.js';
import { i420Init, toI420 } from '../../test/support/yuv.js';
import { createCanvas, framepipe, HD, onGlCanvas, testPicture } from '../stage.js';

const chain = (source, ...filters) => filters.reduce((node, filter) => node.pipe(filter), source);

/** `build` gives the node to show, and what changes it for each frame. */
async function contender(name, size, build, options) {
  const canvas = createCanvas(size);
  const context = createContext({ canvas });
  const { node, change } = await build(context);
  node.pipe(new Display(canvas, options));
  const { finish, pixels } = onGlCanvas(canvas);
  return {
    name,
    minPsnr: 50,
    draw: (frame) => (change(frame), context.render()),
    finish,
    /** It is checked against the same frame, drawn from nothing. */
    pixels() {
      const patched = pixels();
      context.trim();
      node.invalidate();
      context.render();
      this.expected = pixels();
      return patched;
    },
  };
}

async function oneCopy() {
  const { draw, finish } = await framepipe(testPicture(HD).canvas, []);
  return { name: 'One plain copy', draw, finish };
}

function video(context, size) {
  const image = photo(...size);
  const [source, bytes] = [new FrameSource({ context }), toI420(image)];
  return { source, push: () => source.push(bytes, i420Init(image)) };
}

const inset = (isWhole) => async (context) => {
  const scene = new Scene({ context, width: HD[0], height: HD[1] });
  const { source, push } = video(context, [320, 180]);
  scene.add(await Picture.load(photo(...HD), { context }));
  scene.add(source, { x: 1500, y: 800 });
  for (let index = 0; index < 10; index++) {
    const veil = await Picture.load(flat(640, 360, [25 * index, 120, 200, 60]), { context });
    scene.add(veil, { x: 142 * index, y: 80 * index });
  }
  const change = () => (push(), isWhole && scene.invalidate());
  return { node: chain(scene, hue(), sharpen(), vignette()), change };
};

const brush = (side) => async (context) => {
  const [mask, blend] = [new FrameSource({ context }), multiplyBlend()];
  const bytes = new Uint8Array(HD[0] * HD[1]).fill(200);
  (await Picture.load(photo(...HD), { context })).pipe(blend);
  chain(mask, gaussianBlur({ blurRadiusInPixels: 4 }), blend);
  function change(frame) {
    const [x, y] = [400 + 10 * frame, 400];
    const dirtyRect = side && { x, y, width: side, height: side };
    for (let row = y; row < y + side; row++) bytes.fill(100 + frame, row * HD[0] + x, row * HD[0] + x + side);
    mask.push(bytes, { format: 'GREY', codedWidth: HD[0], codedHeight: HD[1], dirtyRect });
  }
  return { node: chain(blend, bilateral(), hue(), sharpen(), vignette()), change };
};

function filteredVideo(context) {
  const { source, push } = video(context, [2560, 1440]);
  return { node: chain(source, bilateral(), sharpen()), change: push };
}

const job = (name, contenders) => ({
  name,
  frames: 11,
  warmUps: 3,
  setUp: async () => ({ contenders: await Promise.all(contenders()) }),
});

export default [
  job('A 320×180 live inset under ten layers and a grade, 1920×1080', () => [
    contender('Framepipe', HD, inset(false)),
    contender('Framepipe, all of it changed', HD, inset(true)),
    oneCopy(),
  ]),
  job('A brush stroke on a mask under a long chain, 1920×1080', () => [
    contender('Framepipe, 32×32', HD, brush(32)),
    contender('Framepipe, 256×256', HD, brush(256)),
    contender('Framepipe, all of it changed', HD, brush()),
    oneCopy(),
  ]),
  job('A 1440p video through bilateral and sharpen, zoomed on 640×360', () => [
    contender('Framepipe, zoom 4', [640, 360], filteredVideo, { zoom: 4 }),
    contender('Framepipe, zoom 1', [640, 360], filteredVideo),
  ]),
];
