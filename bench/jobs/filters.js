// Every filter, drawn at its own size, beside one plain copy. `samples.js` gives the settings at which each has work to do.
import { createContext, defineFilter, Display, draw, Picture } from 'framepipe';
import * as filters from 'framepipe/filters';
import { factories, sampleOf } from '../../test/support/samples.js';
import { bareReads } from '../bare-reads.js';
import { createCanvas, HD, onGlCanvas, testPicture } from '../stage.js';

const TEN = ['brightness', 'contrast', 'hue', 'saturation', 'sepia'].flatMap((name) => [name, name]);

/** The dearest filters that live video goes through, and the passes that their formulas need. */
const LIVE = {
  bilateral: [{ reads: 9 }, { reads: 9 }],
  boxBlur: [5, 5].map((reads) => ({ reads, filter: 'linear' })),
  cannyEdgeDetection: undefined,
  kuwahara: [{ reads: 7, format: 'rgba16f' }, { reads: 7, format: 'rgba16f' }, { reads: 4 }],
  skinSmoothing: undefined,
};

function job(name, size, { frames = 3, warmUps = 1, floors }) {
  async function setUp() {
    const canvas = createCanvas(size);
    const context = createContext({ canvas });
    const display = new Display(canvas);
    const source = await Picture.load(testPicture(size).canvas, { context });
    const only = new RegExp(new URLSearchParams(location.search).get('filters') ?? '');

    /** Only the contender whose turn it is stays connected. The first frame after that is not timed. */
    function contender(name, build) {
      let nodes = [];
      const draw = () => {
        for (const node of [source, nodes[0]]) node?.invalidate();
        context.render();
      };
      async function enter() {
        nodes = await build();
        const last = nodes.at(-1) ?? source;
        display.clear();
        [canvas.width, canvas.height] = context.explain(last).passes.at(-1).size;
        last.pipe(display);
        draw();
        onGlCanvas(canvas).finish();
      }
      const leave = () => nodes.forEach((node) => node.dispose());
      return { name, enter, draw, leave, finish: onGlCanvas(canvas).finish };
    }

    const chain = () =>
      TEN.reduce((nodes, name) => [...nodes, (nodes.at(-1) ?? source).pipe(filters[name]())], []);
    const sample = (name) => contender(`\`${name}\``, async () => [await sampleOf(name, source)]);
    const floor = (name) =>
      contender(`The floor for \`${name}\``, () => [
        source.pipe(bareReads({ defineFilter, draw }, floors[name])),
      ]);
    const names = floors ? Object.keys(floors) : factories().map(([name]) => name);
    return {
      contenders: [
        contender('One copy', () => []),
        ...(floors ? [] : [contender('Ten adjustments, fused', chain)]),
        ...names
          .filter((name) => only.test(name))
          .flatMap((name) => (floors?.[name] ? [sample(name), floor(name)] : sample(name))),
      ],
    };
  }
  return { name: `${name}, ${size.join('×')}`, frames, warmUps, setUp };
}

export default [
  job('Every filter', [256, 256], {}),
  // At 1080p, the frame that `enter` draws is warm-up enough.
  job('Every filter', HD, { warmUps: 0 }),
  job('Dear filters and their floors', HD, { frames: 5, warmUps: 0, floors: LIVE }),
];
