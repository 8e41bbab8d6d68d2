// For tests of partial redraws, in Node and on a page.
import { Run } from '../../src/core/index.ts';
import { enablePartialRedraw } from '../../src/redraw/index.ts';
import { random } from './images.js';
import { spyOn } from './stubs.js';

/** Has a context draw every pass whole, whatever the others do. It is what they are compared with. */
export function drawsWhole(context) {
  enablePartialRedraw();
  const { open } = Run;
  spyOn(Run, 'open').mockImplementation((gpu, plan, roots, onCanvas) =>
    gpu === context.gpu ? new Run(gpu, plan, roots) : open(gpu, plan, roots, onCanvas),
  );
}

/** Fills each attachment that a context gives up with a loud colour, as a GPU is free to. */
export function spoilsInvalidated({ gpu: { device } }) {
  device.invalidate = (target, attachment) => {
    if (attachment === 'COLOR_ATTACHMENT0' && target.format !== 'rgba32ui')
      device.clear(target, [0, 0, ...target.size], [1, 0, 1, 1]);
  };
}

/** The pixels that a context's draws cover during `action`, by GL's own viewport and scissor. */
export function pixelsShaded({ gpu: { device } }, action) {
  const { gl } = device;
  const { drawArrays } = gl;
  let pixels = 0;
  const spy = spyOn(gl, 'drawArrays').mockImplementation((...args) => {
    const viewport = gl.getParameter(gl.VIEWPORT);
    const box = gl.isEnabled(gl.SCISSOR_TEST) ? gl.getParameter(gl.SCISSOR_BOX) : viewport;
    const side = (at) =>
      Math.min(viewport[at] + viewport[at + 2], box[at] + box[at + 2]) - Math.max(viewport[at], box[at]);
    pixels += Math.max(side(0), 0) * Math.max(side(1), 0);
    drawArrays.apply(gl, args);
  });
  const result = action();
  const done = () => (spy.mockRestore(), pixels);
  return result instanceof Promise ? result.then(done) : done();
}

export function dice(seed) {
  const next = random(seed);
  const below = (limit) => Math.floor(next() * limit);
  return { next, below, pick: (list) => list[below(list.length)] };
}

/** Paints a rect of an RGBA image with noise, and returns it as a `dirtyRect`. It may overhang. */
export function stroke(image, [x, y, width, height], { below }) {
  for (let row = Math.max(y, 0); row < Math.min(y + height, image.height); row++)
    for (let column = Math.max(x, 0); column < Math.min(x + width, image.width); column++)
      image.data.set([below(256), below(256), below(256)], 4 * (row * image.width + column));
  return { x, y, width, height };
}

/** Somewhere small, and often at an edge. */
export function smallRect({ width, height }, { below, pick }) {
  const at = (side) => pick([-2, side - 4, below(side), below(side), below(side)]);
  return [at(width), at(height), 3 + below(20), 3 + below(20)];
}

const tilted = (x, z) => [0.4, 0, 0.2, 0, 0, 0.4, 0, 0, 0, 0, 1, 0, x, 0, z, 1];

/** Few values for each of a layer's settings, so that a run keeps crossing between the ways in which it is drawn. */
export const LAYER_CHOICES = {
  x: [0, 30, 31, 120, -40, 60.5, 400],
  y: [0, 20, 90, -15.25],
  width: [undefined, undefined, 40, 70, 200, 500],
  rotation: [0, 0, 0, 90, 30],
  opacity: [1, 1, 0.5, 0.6],
  cornerRadius: [0, 0, 12],
  crop: [undefined, undefined, [10, 20, 60, 70]],
  flipX: [false, true],
  flipY: [false, true],
  visible: [true, true, true, false],
  order: [0, 1, 2],
  scaleFilter: [undefined, undefined, 'nearest', 'lanczos'],
  blendMode: ['normal', 'normal', 'normal', 'screen', 'multiply'],
  matrix: [undefined, undefined, undefined, undefined, tilted(0, 0), tilted(0.3, 0.2)],
};
