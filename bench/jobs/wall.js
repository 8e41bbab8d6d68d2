// Many I420 streams at once. Every stream gets a new frame in every turn.
import { createContext, Display, FrameSource, Scene } from 'framepipe';
import { photo } from '../../test/support/images.js';
import { toI420 } from '../../test/support/yuv.js';
import { createCanvas, onGlCanvas, pixelsOf, testPicture } from '../stage.js';
import { YUV_CANVAS_FORMS, yuvCanvases } from '../yuv-canvas.js';

const STREAM = [640, 360];
const INIT = {
  format: 'I420',
  codedWidth: STREAM[0],
  codedHeight: STREAM[1],
  colorSpace: { matrix: 'smpte170m' },
};

/** The bottom right corner of a canvas, at `size`. */
function lastTile(canvas, size, part = size) {
  const tile = createCanvas(size).getContext('2d');
  tile.drawImage(canvas, canvas.width - part[0], canvas.height - part[1], ...part, 0, 0, ...size);
  return pixelsOf(tile.canvas);
}

/** `connect` is given the context and its canvas, and returns the function that puts a source in a cell. */
function framepipe(name, { columns, rows, tile }, planes, connect) {
  const canvas = createCanvas([columns * tile[0], rows * tile[1]]);
  const context = createContext({ canvas });
  const place = connect(context, canvas);
  const sources = Array.from({ length: columns * rows }, () => new FrameSource({ context }));
  sources.forEach((source, index) => place(source, index % columns, Math.floor(index / columns)));
  function draw() {
    for (const source of sources) source.push(planes, INIT);
    context.render();
  }
  return { name, minPsnr: 36, draw, ...onGlCanvas(canvas), pixels: () => lastTile(canvas, tile) };
}

function asScene(wall, planes) {
  const [width, height] = wall.tile;
  return framepipe('Framepipe, a scene', wall, planes, (context, canvas) => {
    const scene = new Scene({ context, width: canvas.width, height: canvas.height });
    scene.pipe(new Display(canvas));
    return (source, column, row) => scene.add(source, { x: column * width, y: row * height, width, height });
  });
}

function asViewports(wall, planes) {
  const { columns, rows } = wall;
  return framepipe(
    'Framepipe, viewports',
    wall,
    planes,
    (_, canvas) => (source, column, row) =>
      source.pipe(new Display(canvas, { viewport: [column / columns, row / rows, 1 / columns, 1 / rows] })),
  );
}

function job(columns, rows, tile, peerForm) {
  const wall = { columns, rows, tile };
  function setUp() {
    const planes = toI420(photo(...STREAM));
    const peers = peerForm ? yuvCanvases(STREAM, planes, columns * rows, [peerForm]) : [];
    const expected = lastTile(testPicture(STREAM).canvas, tile, STREAM);
    return { expected, contenders: [asScene(wall, planes), asViewports(wall, planes), ...peers] };
  }
  const note = peerForm ? `, peer ${peerForm}` : '';
  return {
    name: `A wall of ${columns * rows} 360p streams at ${tile.join('×')}${note}`,
    setUp,
  };
}

// A page has sixteen contexts, so the peer runs in one form at a time, and not at all beside the larger walls.
export default [
  ...YUV_CANVAS_FORMS.map((form) => job(4, 3, STREAM, form)),
  job(4, 4, [480, 270]),
  job(6, 6, [320, 180]),
];
