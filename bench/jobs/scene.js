import { createContext, Display, Picture, Scene } from 'framepipe';
import { brightness, saturation } from 'framepipe/filters';
import { ColorMatrixFilter, Container, Sprite, Texture } from 'pixi.js';
import { applyAll } from '../../test/support/reference.js';
import { pixiRenderer } from '../peers.js';
import { canvasOf, createCanvas, HD, onGlCanvas, pixelsOf, testPicture } from '../stage.js';

/** A background, a main picture, four insets, a translucent band and a turned badge. */
const LAYERS = [
  { source: HD, x: 0, y: 0 },
  { source: [1280, 720], x: 60, y: 60 },
  ...[0, 1, 2, 3].map((row) => ({ source: [640, 360], x: 1440, y: 30 + row * 260, width: 432, height: 243 })),
  { source: [1280, 200], x: 60, y: 830, opacity: 0.8 },
  { source: [256, 256], x: 1100, y: 40, rotation: 12 },
].map((layer, index) => ({
  ...layer,
  grade: { brightness: 0.02 * index - 0.05, saturation: 0.3 + 0.1 * index },
}));

function onCanvas([width, height]) {
  const canvas = createCanvas([width, height]);
  const context = createContext({ canvas });
  const scene = new Scene({ context, width, height });
  scene.pipe(new Display(canvas));
  return { canvas, context, scene };
}

async function framepipe(pictures) {
  const { canvas, context, scene } = onCanvas(HD);
  const sources = [];
  for (const [index, { x, y, width, height, opacity, rotation, grade }] of LAYERS.entries()) {
    sources.push(await Picture.load(pictures[index].canvas, { context }));
    const graded = sources[index]
      .pipe(brightness({ brightness: grade.brightness }))
      .pipe(saturation({ saturation: grade.saturation }));
    scene.add(graded, { x, y, width, height, opacity, rotation });
  }
  function draw() {
    for (const source of sources) source.invalidate();
    context.render();
  }
  return { name: 'Framepipe', minPsnr: 40, draw, ...onGlCanvas(canvas) };
}

/** Both adjustments fold into one matrix, which leaves one filter on each layer. */
async function pixi(pictures) {
  const canvas = createCanvas(HD);
  const renderer = await pixiRenderer(canvas, { scaleMode: 'nearest' });
  const stage = new Container();
  for (const [index, { source, x, y, width, height, opacity = 1, rotation = 0, grade }] of LAYERS.entries()) {
    const filter = new ColorMatrixFilter();
    const rows = [0, 1, 2].flatMap((row) => [
      ...[0.2125, 0.7154, 0.0721].map(
        (luma, column) => luma * (1 - grade.saturation) + (row === column) * grade.saturation,
      ),
      0,
      grade.brightness,
    ]);
    filter.matrix = [...rows, 0, 0, 0, 1, 0];
    const texture = Texture.from(pictures[index].canvas, true);
    stage.addChild(
      new Sprite({
        texture,
        x,
        y,
        width: width ?? source[0],
        height: height ?? source[1],
        alpha: opacity,
        angle: rotation,
        filters: [filter],
      }),
    );
  }
  return { name: 'PixiJS', minPsnr: 33, draw: () => renderer.render(stage), ...onGlCanvas(canvas) };
}

function reference(pictures) {
  const page = createCanvas(HD).getContext('2d');
  for (const [index, { source, x, y, width, height, opacity = 1, rotation = 0, grade }] of LAYERS.entries()) {
    const steps = Object.entries(grade).map(([name, value]) => [name, { [name]: value }]);
    const graded = canvasOf(applyAll(pictures[index].pixels, steps));
    page.setTransform(new DOMMatrix().translate(x, y).rotate(rotation));
    page.globalAlpha = opacity;
    page.drawImage(graded, 0, 0, width ?? source[0], height ?? source[1]);
  }
  return pixelsOf(page.canvas);
}

async function eightLayers() {
  const pictures = LAYERS.map(({ source }) => testPicture(source));
  return { expected: reference(pictures), contenders: [await framepipe(pictures), await pixi(pictures)] };
}

/** Every layer moves and turns in every frame. */
async function swarm(count) {
  const { canvas, context, scene } = onCanvas([640, 360]);
  const picture = await Picture.load(testPicture([16, 16]).canvas, { context });
  const layers = Array.from({ length: count }, () => scene.add(picture, { opacity: 0.8 }));
  function draw(frame) {
    layers.forEach((layer, index) =>
      layer.set({
        x: 20 + (index % 40) * 15 + Math.sin(frame),
        y: 20 + Math.floor(index / 40) * 13,
        rotation: 3 * frame + 0.5,
      }),
    );
    context.render();
  }
  return { name: `${count} layers`, draw, finish: onGlCanvas(canvas).finish };
}

export default [
  { name: 'A 1080p scene of eight filtered layers', setUp: eightLayers },
  {
    name: 'A scene of many moving layers',
    setUp: async () => ({ contenders: await Promise.all([100, 300, 1000].map(swarm)) }),
  },
];
