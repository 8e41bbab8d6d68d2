// On a picture this small the pixels are free, so what is left is each library's own work.
import { createContext, FrameSource } from 'framepipe';
import { brightness, saturation } from 'framepipe/filters';
import { ColorMatrixFilter } from 'pixi.js';
import { BrightnessContrastEffect, HueSaturationEffect } from 'postprocessing';
import { applyAll } from '../../test/support/reference.js';
import { effectPass, glfx, pixi } from '../peers.js';
import { createCanvas, framepipe, testPicture } from '../stage.js';

const FRAMES_A_TURN = 20;
const LIFT = 0.004;
const PAIRS = Array.from({ length: 10 });

/** Only the script is timed: the GPU is waited for outside the clock. */
function scriptOf(contender, moves, slide) {
  const drawOnce = (frame) => {
    // The first filter's brightness is back at `LIFT` in frame 0, which is the one checked.
    if (moves) slide(LIFT + frame / 1e4);
    // With nothing moving, Framepipe has to be told to draw again.
    ((moves && contender.render) || contender.draw)();
  };
  return {
    ...contender,
    drawOnce,
    framesPerDraw: FRAMES_A_TURN,
    draw: () => Array.from({ length: FRAMES_A_TURN }, (_, frame) => drawOnce(frame + 1)),
    finish() {},
    leave: contender.finish,
  };
}

function job(moves) {
  async function setUp() {
    const { pixels, canvas } = testPicture([64, 64]);
    const ours = PAIRS.flatMap(() => [brightness({ brightness: LIFT }), saturation({ saturation: 0.98 })]);
    const effects = PAIRS.flatMap(() => [
      new BrightnessContrastEffect({ brightness: LIFT }),
      new HueSaturationEffect({ saturation: -0.02 }),
    ]);
    const matrices = PAIRS.flatMap(() => [new ColorMatrixFilter(), new ColorMatrixFilter()]);
    const lift = (filter) => (filter.matrix[4] = filter.matrix[9] = filter.matrix[14] = LIFT);
    matrices.forEach((filter, index) => (index % 2 ? filter.saturate(-0.02) : lift(filter)));
    const inGlfx = (chain) =>
      PAIRS.reduce((last) => last.brightnessContrast(LIFT, 0).hueSaturation(0, -0.02), chain);
    // They draw each filter apart, at ten times the cost or more, so a slider makes no difference to them.
    const unfused = moves
      ? []
      : [glfx('glfx', canvas, inGlfx, 30), await pixi('PixiJS', canvas, matrices, 30)];
    const steps = ours.map((filter) => [filter.name, filter.params]);
    return {
      expected: applyAll(pixels, steps),
      contenders: [
        scriptOf(await framepipe(canvas, ours, 45), moves, (by) => ours[0].set({ brightness: by })),
        scriptOf(
          effectPass('postprocessing', canvas, effects, 30),
          moves,
          (by) => (effects[0].brightness = by),
        ),
        ...unfused.map((contender) => scriptOf(contender)),
      ],
    };
  }
  return {
    name: `Script time for 20 filters at 64×64${moves ? ', with a slider moving' : ''}`,
    // A turn lasts only some twenty ticks of the clock, and the script takes a few hundred turns to settle.
    frames: moves ? 601 : 101,
    setUp,
  };
}

/** A chain is described and planned afresh in each turn, by a change of the source's size. */
function chainOf(count) {
  const context = createContext({ canvas: createCanvas([1, 1]) });
  const source = new FrameSource({ context });
  const last = Array.from({ length: count }).reduce((node) => node.pipe(brightness()), source);
  let side = 1;
  return {
    name: `${count} nodes`,
    enter() {
      side = 3 - side;
      source.push(new Uint8Array(4), { format: 'GREY', codedWidth: side, codedHeight: 1 });
    },
    draw: () => context.explain(last),
    finish() {},
  };
}

export default [
  job(false),
  job(true),
  { name: 'Planning a chain', frames: 41, setUp: () => ({ contenders: [100, 300, 1000].map(chainOf) }) },
];
