// A canvas keeps nothing between frames, so what is patched on one goes through a framebuffer.
import { defineFilter, Display, Scene } from 'framepipe';
import { bilateral, hue, sharpen, vignette } from 'framepipe/filters';
import { expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { chain } from '../support/graph.js';
import { flat, noise, photo, translucent } from '../support/images.js';
import { canvasWith, createCanvas, pixelsOf, setUp } from '../support/page.js';
import {
  dice,
  drawsWhole,
  LAYER_CHOICES,
  pixelsShaded,
  smallRect,
  spoilsInvalidated,
  stroke,
} from '../support/redraw.js';
import { event } from '../support/waiting.js';

const [WIDTH, HEIGHT] = [320, 200];
const SCREEN = WIDTH * HEIGHT;

function onCanvas({ isOwn = true, ...options } = {}) {
  const canvas = createCanvas(WIDTH, HEIGHT);
  return { ...setUp({ ...options, ...(isOwn && { canvas }) }), canvas, display: new Display(canvas) };
}

/** The same edit to a graph that is drawn in part and to one that is drawn whole must give the same canvas. */
function check([part, whole], edit, label) {
  const [seen, expected] = [part, whole].map((graph) => {
    edit(graph);
    graph.context.render();
    return pixelsOf(graph.canvas);
  });
  // A framebuffer is the other way up from a canvas, which may round an interpolation otherwise.
  expect(maxDifference(onBlack(seen), onBlack(expected)), label).toBeLessThanOrEqual(2);
}

function onBlack({ width, height, data }) {
  return {
    width,
    height,
    data: data.map((value, at) => (at % 4 < 3 ? (value * data[at | 3]) / 255 : value)),
  };
}

async function twins(build, options) {
  const both = [onCanvas(options), onCanvas(options)];
  spoilsInvalidated(both[0].context);
  drawsWhole(both[1].context);
  return Promise.all(both.map(async (tools) => ({ ...tools, ...(await build(tools)) })));
}

async function insetUnderVeils({ context, feed, picture, display }, filters) {
  const scene = new Scene({ context, width: WIDTH, height: HEIGHT });
  const inset = feed(noise(32, 18));
  const veil = await picture(flat(WIDTH, HEIGHT, [200, 90, 9, 20]));
  const layers = [scene.add(await picture(photo(WIDTH, HEIGHT))), scene.add(inset, { x: 100, y: 30 })];
  for (let count = 0; count < 3; count++) scene.add(veil);
  chain(scene, ...filters, display);
  return { scene, inset, layers };
}

test.for([
  ['a graded scene', true, {}],
  ['a bare scene', false, {}],
  ['floats, on another canvas', true, { precision: 'float16', isOwn: false }],
])('a patched canvas equals a whole one: %s', async ([, isGraded, options]) => {
  const roll = dice(5);
  const { below, pick } = roll;
  const image = translucent(photo(120, 90));
  const graphs = await twins(async (tools) => {
    const built = await insetUnderVeils(tools, isGraded ? [hue(), sharpen(), vignette()] : []);
    const [painted, cover] = [tools.feed(canvasWith(image)), await tools.picture(photo(160, 120))];
    built.layers.push(built.scene.add(painted, { x: 150, y: 80 }), built.scene.add(cover, { y: 70 }));
    return { ...built, painted };
  }, options);
  for (let step = 0; step < 50; step++) {
    const [kind, layer, name] = [below(12), 1 + below(3), pick(['x', 'y', 'opacity', 'visible'])];
    const [value, zoom] = [pick(LAYER_CHOICES[name]), pick([1, 2])];
    const dirtyRect = stroke(image, smallRect(image, roll), roll);
    const edit = ({ inset, painted, layers, display }) => {
      if (kind < 3) layers[layer].set({ [name]: value });
      if (kind === 3) display.set({ zoom, pan: [step, 0] });
      if (kind % 2) inset.push(noise(32, 18, { seed: step }));
      painted.push(canvasWith(image), { dirtyRect });
    };
    check(graphs, edit, `step ${step}`);
  }
});

test('an inset costs one copy and its own area, and again after a lost context', async () => {
  const tools = onCanvas();
  const { context, canvas } = tools;
  const { inset } = await insetUnderVeils(tools, [hue(), sharpen(), vignette()]);
  const frame = (seed) =>
    pixelsShaded(context, () => (inset.push(noise(32, 18, { seed })), context.render()));
  const settled = () => [1, 2, 3].map(frame).at(-1);
  expect(settled()).toBeLessThan(1.25 * SCREEN);
  const before = pixelsOf(canvas);
  const loser = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
  loser.loseContext();
  await event(context, 'lost');
  await new Promise((resolve) => setTimeout(resolve));
  loser.restoreContext();
  await event(context, 'restored');
  expect(settled()).toBeLessThan(1.25 * SCREEN);
  expect(maxDifference(pixelsOf(canvas), before)).toBe(0);
});

test('where whole and small changes take turns, few frames pay for a copy', async () => {
  const tools = onCanvas();
  const { inset, scene } = await insetUnderVeils(tools, []);
  const frame = (node) => pixelsShaded(tools.context, () => (node.invalidate(), tools.context.render()));
  const whole = frame(scene);
  const costs = Array.from({ length: 20 }, (_, index) => frame(index % 2 ? scene : inset));
  expect(costs.filter((pixels) => pixels > whole)).toHaveLength(1);
});

test('a zoomed display computes only what it shows, and a pan only what it uncovers', async () => {
  const graphs = await twins(async ({ picture, display }) => {
    const source = await picture(photo(4 * WIDTH, 4 * HEIGHT));
    chain(source, bilateral(), sharpen(), display.set({ zoom: 4 }));
  });
  const [{ context, display }] = graphs;
  const passes = context.explain(display).passes.length;
  const cost = (edit) => pixelsShaded(context, () => check(graphs, edit));
  expect(cost(() => {})).toBeLessThan(1.3 * passes * SCREEN);
  expect(cost(({ display }) => display.set({ pan: [10, -10] }))).toBeLessThan((1 + 0.25 * passes) * SCREEN);
});

test('what a cover hid is shown once the cover fails', async () => {
  const { context, errors, picture, display, canvas } = onCanvas();
  let fails = false;
  const level = () => (fails ? JSON.parse('') : 1);
  const fragile = defineFilter({
    name: 'fragile',
    uniforms: () => ({ level }),
    glsl: 'return image.rgb * level;',
  });
  const [below, cover] = [photo(WIDTH, HEIGHT), await picture(flat(200, 150, [255, 0, 0]))];
  const scene = new Scene({ context, width: WIDTH, height: HEIGHT });
  scene.add(await picture(below));
  scene.add(cover.pipe(fragile()));
  scene.pipe(display);
  context.render();
  fails = true;
  cover.invalidate();
  context.render();
  await event(display, 'frame');
  expect(maxDifference(pixelsOf(canvas), below)).toBe(0);
  expect(errors.splice(0)[0].code).toBe('INVALID_FILTER');
});
