// The ways to show one WebGL context on many canvases, which is how the engine chose its own.
import { createContext, Display, Picture } from 'framepipe';
import { createCanvas, pixelsOf, testPicture } from '../stage.js';

const VIEW = [480, 270];

function views(count, kind) {
  return Array.from({ length: count }, () => createCanvas(VIEW).getContext(kind));
}

/** Reading a pixel of each canvas waits for its copy. */
function onViews(canvases) {
  const probe = createCanvas([canvases.length, 1]).getContext('2d');
  function finish() {
    canvases.forEach((canvas, index) => probe.drawImage(canvas, 0, 0, 1, 1, index, 0, 1, 1));
    probe.getImageData(0, 0, 1, 1);
  }
  return { canvases, minPsnr: 50, finish, pixels: () => pixelsOf(canvases.at(-1)) };
}

async function framepipe(picture, count) {
  const context = createContext();
  const source = await Picture.load(picture, { context });
  // The same work as the others do, however the page lays the canvases out.
  const options = { autoSize: false, pauseOutOfView: false };
  const canvases = Array.from(
    { length: count },
    () => source.pipe(new Display(createCanvas(VIEW), options)).canvas,
  );
  const draw = () => {
    source.invalidate();
    context.render();
  };
  return { name: 'Framepipe', draw, ...onViews(canvases) };
}

/** Bare WebGL: a canvas with room for `columns` by `rows` views, and a function that draws one of them. */
function painter(picture, columns, rows, offscreen) {
  const size = [VIEW[0] * columns, VIEW[1] * rows];
  const canvas = offscreen ? new OffscreenCanvas(...size) : createCanvas(size);
  const gl = canvas.getContext('webgl2', { antialias: false, depth: false });
  const program = gl.createProgram();
  const sources = {
    VERTEX_SHADER: `out vec2 uv; void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
      gl_Position = vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0); }`,
    FRAGMENT_SHADER:
      'in vec2 uv; out vec4 color; uniform sampler2D image; void main() { color = texture(image, uv); }',
  };
  for (const [type, text] of Object.entries(sources)) {
    const shader = gl.createShader(gl[type]);
    gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${text}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, name, gl.NEAREST);
  const origin = (index) => [(index % columns) * VIEW[0], Math.floor(index / columns) * VIEW[1]];
  function paint(index) {
    gl.viewport(...origin(index), ...VIEW);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
  return { canvas, paint, origin };
}

function copyEach(picture, count) {
  const { canvas, paint } = painter(picture, 1, 1);
  const targets = views(count, '2d');
  function draw() {
    for (const target of targets) {
      paint(0);
      target.globalCompositeOperation = 'copy';
      target.drawImage(canvas, 0, 0);
    }
  }
  return { name: 'drawImage after each draw', draw, ...onViews(targets.map((target) => target.canvas)) };
}

function copyFromAtlas(picture, count) {
  const { canvas, paint, origin } = painter(picture, Math.sqrt(count), Math.sqrt(count));
  const targets = views(count, '2d');
  function draw() {
    targets.forEach((_, index) => paint(index));
    targets.forEach((target, index) => {
      target.globalCompositeOperation = 'copy';
      target.drawImage(canvas, ...origin(index), ...VIEW, 0, 0, ...VIEW);
    });
  }
  return { name: 'drawImage from one atlas', draw, ...onViews(targets.map((target) => target.canvas)) };
}

function transferEach(picture, count) {
  const { canvas, paint } = painter(picture, 1, 1, true);
  const targets = views(count, 'bitmaprenderer');
  function draw() {
    for (const target of targets) {
      paint(0);
      target.transferFromImageBitmap(canvas.transferToImageBitmap());
    }
  }
  return { name: 'Bitmap transfer', draw, ...onViews(targets.map((target) => target.canvas)) };
}

function viewports(picture, count) {
  const { canvas, paint } = painter(picture, Math.sqrt(count), Math.sqrt(count));
  function draw() {
    for (let index = 0; index < count; index++) paint(index);
  }
  function pixels() {
    const corner = createCanvas(VIEW).getContext('2d');
    corner.drawImage(canvas, 0, 0);
    return pixelsOf(corner.canvas);
  }
  return { name: 'Viewports on one canvas', draw, ...onViews([canvas]), pixels };
}

/** Shows the canvases for some animation frames, since a copy may be put off until the page is composited. */
function onScreen({ canvases, draw, ...contender }) {
  const framesPerDraw = 10;
  async function animate() {
    const share = Math.sqrt(canvases.length);
    for (const canvas of canvases) canvas.style = `float: left; width: ${100 / share}%`;
    document.body.replaceChildren(...canvases);
    for (let frame = 0; frame < framesPerDraw; frame++) {
      draw();
      await new Promise(requestAnimationFrame);
    }
  }
  return { ...contender, framesPerDraw, draw: animate, drawOnce: draw };
}

function job(count) {
  async function setUp() {
    const { pixels, canvas } = testPicture(VIEW);
    // WebKitGTK has no WebGL2 offscreen, and so no bitmap to transfer.
    const transfers = new OffscreenCanvas(1, 1).getContext('webgl2') ? [transferEach] : [];
    const bare = [copyEach, copyFromAtlas, ...transfers, viewports].map((make) => make(canvas, count));
    return { expected: pixels, contenders: [await framepipe(canvas, count), ...bare].map(onScreen) };
  }
  return { name: `${count} × ${VIEW.join('×')} canvases from one context`, setUp };
}

export default [job(1), job(4), job(16)];
