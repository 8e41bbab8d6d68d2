// A real portrait, cut out and moved across a busy room, so that the true mask of each frame is known.
import { random } from '../support/images.js';
import { portrait } from './portraits.js';

/** Model-labelled outlines, in units of which a portrait's `width` has so many. They end at `bottom`. */
const SITTERS = {
  astronaut: {
    width: 1024,
    bottom: 690,
    outline: `M52 690L72 628 84 578 110 526 142 484 190 446 230 408 232 376 244 368Q270 298 370 298L364 266
      348 254 340 234Q302 200 309 136Q326 92 378 72Q410 34 468 32Q560 44 590 116Q622 200 562 254L550 270 536 276
      520 318 511 348Q586 390 609 468L646 490 688 534 712 610 724 690Z`,
  },
  hopper: {
    width: 1008,
    bottom: 900,
    outline: `M54 900L66 826 100 756 160 730 260 698 340 670 398 620 392 586 340 564 318 520 320 460 302 410 300 350
      298 226 322 184 344 168Q360 104 432 80Q500 14 590 80Q680 100 696 172L720 174 733 260 726 356 740 384 722 490
      702 570 672 602 650 604 652 622 720 676 820 720 920 746 970 772 1006 880 1008 900Z`,
  },
};

export const SITTER_NAMES = Object.keys(SITTERS);

function canvasOf(width, height) {
  return new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
}

/** Shelves of books, with a window between them. */
function paintRoom(width, height) {
  const room = canvasOf(width, height);
  const next = random(5);
  const fill = (color, ...rect) => Object.assign(room, { fillStyle: color }).fillRect(...rect);
  room.scale(width / 1280, height / 720);
  fill('#b9ad98', 0, 0, 1280, 720);
  for (let floor = 130; floor < 800; floor += 150) {
    for (let left = 0, thick; left < 1280; left += thick + (next() < 0.15 ? 50 * next() : 1)) {
      const tall = 70 + 50 * next();
      thick = 12 + 22 * next();
      fill(`hsl(${360 * next()} ${15 + 35 * next()}% ${25 + 50 * next()}%)`, left, floor - tall, thick, tall);
      fill('#e8e2d0', left + 3, floor - 0.8 * tall, thick - 6, 8);
    }
    fill('#6b4a2f', 0, floor, 1280, 14);
  }
  return room.canvas;
}

/** At 30 frames a second, the sitter sways by up to a sixth of the width a second, leans and nods. */
export async function clipOf(name, width = 1280, height = 720) {
  const { outline, bottom, ...sitter } = SITTERS[name];
  const picture = await portrait(name);
  const room = paintRoom(width, height);
  const [frames, masks] = [canvasOf(width, height), canvasOf(width, height)];
  function drawSitter(painter, index, draw) {
    const turn = (2 * Math.PI * index) / 90;
    const scale = (0.95 * height) / bottom;
    painter.save();
    painter.translate(width * (0.5 + 0.08 * Math.sin(turn)), height * (1.04 + 0.01 * Math.sin(3 * turn)));
    painter.rotate(0.04 * Math.sin(2 * turn));
    painter.scale(scale, scale);
    painter.translate(-0.45 * sitter.width, -bottom);
    painter.clip(new Path2D(outline));
    draw();
    painter.restore();
  }
  return {
    width,
    height,
    room,
    /** A canvas, which the next call paints over. */
    frame(index) {
      frames.drawImage(room, 0, 0);
      const tall = (sitter.width * picture.height) / picture.width;
      drawSitter(frames, index, () => frames.drawImage(picture, 0, 0, sitter.width, tall));
      return frames.canvas;
    },
    /** From 0 to 1, a value a pixel. */
    truth(index) {
      masks.clearRect(0, 0, width, height);
      drawSitter(masks, index, () => masks.fillRect(0, 0, 2000, 2000));
      const { data } = masks.getImageData(0, 0, width, height);
      const values = new Float32Array(width * height);
      for (let at = 0; at < values.length; at++) values[at] = data[4 * at + 3] / 255;
      return values;
    },
  };
}
