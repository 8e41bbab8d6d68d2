// Every filter, drawn at its own size, beside one plain copy. `samples.js` gives the settings at which each has work to do.
import { createContext, Display, Picture } from 'framepipe';
import * as filters from 'framepipe/filters';
import { factories, sampleOf } from '../../test/support/samples.js';
import { createCanvas, HD, onGlCanvas, testPicture } from '../stage.js';

const TEN = ['brightness', 'contrast', 'hue', 'saturation', 'sepia'].flatMap((name) => [name, name]);

function job(size, warmUps) {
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
    const each = factories().filter(([name]) => only.test(name));
    return {
      contenders: [
        contender('One copy', () => []),
        contender('Ten adjustments, fused', chain),
        ...each.map(([name]) => contender(`\`${name}\``, async () => [await sampleOf(name, source)])),
      ],
    };
  }
  return { name: `Every filter, ${size.join('×')}`, frames: 3, warmUps, setUp };
}

// At 1080p, the frame that `enter` draws is warm-up enough.
export default [job([256, 256], 1), job(HD, 0)];
