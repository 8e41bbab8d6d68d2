// The site's drawn portrait and its landmarks, cut to 400×480 so that face filters can be tested with no model.
import { readFileSync } from 'node:fs';
import sharp from 'sharp';

const [LEFT, TOP] = [440, 60];
export const [WIDTH, HEIGHT] = [400, 480];

const { numbers } = JSON.parse(readFileSync('test/fixtures/faces/portrait.json', 'utf8'));

/** In pixels. */
export const LANDMARKS = Array.from({ length: 468 }, (_, index) => [
  numbers[2 * index] - LEFT,
  numbers[2 * index + 1] - TOP,
]);
export const FACE_WIDTH = LANDMARKS[454][0] - LANDMARKS[234][0];

const cut = sharp('docs/public/samples/portrait.jpg').extract({
  left: LEFT,
  top: TOP,
  width: WIDTH,
  height: HEIGHT,
});
export const PORTRAIT = {
  width: WIDTH,
  height: HEIGHT,
  data: new Uint8ClampedArray(await cut.ensureAlpha().raw().toBuffer()),
};

/** Rectangles that are known from the drawing, not from the model. */
export const PARTS = {
  cheek: [245, 240, 40, 50],
  forehead: [180, 125, 50, 30],
  eye: [236, 208, 30, 12],
  brow: [240, 177, 30, 7],
  lip: [185, 335, 30, 6],
  fringe: [120, 110, 25, 15],
  hair: [55, 270, 20, 100],
};

/** A model's answer for one face, from its points in pixels. */
export const inFrame = (points, [width, height] = [WIDTH, HEIGHT]) =>
  points.map(([x, y]) => [x / width, y / height]);

/** A model that gives whatever `answer` does for the frame's time. */
export const modelOf = (answer) => ({ inputSize: 16, run: ({ timestamp }) => answer(timestamp / 1e6) });
