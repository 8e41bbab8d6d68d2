// Every filter, drawn at its own size, beside one plain copy. `samples.js` gives the settings at which each has work to do.
import { createContext, defineFilter, Display, draw, Picture } from 'framepipe';
import * as filters from 'framepipe/filters';
import { factories, sampleOf } from '../../test/support/samples.js';
import { createCanvas, HD, onGlCanvas, testPicture } from '../stage.js';

const TEN = ['brightness', 'contrast', 'hue', 'saturation', 'sepia'].flatMap((name) => [name, name]);

/** The dearest filters that live video goes through, and the reads of each pass that their formulas need. */
const LIVE = {
  bilateral: { reads: [9, 9], filter: 'nearest' },
  boxBlur: { reads: [5, 5], filter: 'linear' },
  cannyEdgeDetection: undefined,
  kuwahara: { reads: [7, 7, 4], filter: 'nearest', format: 'rgba16f' },
  skinSmoothing: undefined,
};

/** Those reads and writes, with no arithmetic but a sum. */
function bareReads({ reads, filter, format }) {
  const pass = (image, count, index) =>
    draw({
      name: 'reads',
      inputs: { image: { image, reach: count, sampling: { filter } } },
      alpha: 'premultiplied',
      opaque: !format,
      format: index < reads.length - 1 ? format : undefined,
      glsl: `return ${Array.from({ length: count }, (_, at) => `image(uv + vec2(${at}.2 / 1920.0, 0.0))`).join(' + ')};`,
    });
  return defineFilter({ name: 'reads', build: (_, [image]) => reads.reduce(pass, image) })();
}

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
      contender(`The floor for \`${name}\``, () => [source.pipe(bareReads(floors[name]))]);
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
