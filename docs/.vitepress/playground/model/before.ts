import { Scene, setKeyframeClock, type Filter, type GraphNode } from 'framepipe';
import { pad } from 'framepipe/filters';
import { FILTERS } from './examples.js';
import { chainOf, feedsOf, isFilter, sizeOf } from './nodes.js';
import { settingsOf } from './settings.js';
import { transport } from './transport.js';

/** These say which part of a picture is where. */
const FRAMING = new Set(['crop', 'flip', 'pad', 'resize', 'rotate', 'straighten', 'transform']);

/** The picture that `node` starts from, framed as `node` is, so that the two line up. */
export function beforeOf(node: GraphNode): { node: GraphNode; dispose(): void } {
  const [origin, ...steps] = chainOf(node);
  const made: GraphNode[] = [];
  for (const step of steps) {
    const twin = framingOf(step, made.at(-1) ?? origin!);
    if (twin) made.push(twin);
  }
  for (const twin of made) setKeyframeClock(twin, transport);
  return { node: made.at(-1) ?? origin!, dispose: () => made.forEach((twin) => twin.dispose()) };
}

/** Moves `picture` as `step` moves its own, and changes nothing else. */
function framingOf(step: GraphNode, picture: GraphNode): GraphNode | undefined {
  if (step instanceof Scene) {
    const scene = new Scene({ width: step.width, height: step.height });
    scene.add(picture, { ...settingsOf(step.layers[0]!), opacity: 1, blendMode: 'normal' });
    return scene;
  }
  if (!isFilter(step)) return;
  if (FRAMING.has(step.name))
    return picture.pipe(FILTERS.get(step.name)!(settingsOf(step) as Filter['params']));
  const [from, to] = [feedsOf(step)[0], step].map(sizeOf);
  if (!from || !to || step.params.outputSize) return;
  // A glow or an outline grows the picture on every side.
  const [x = 0, y = 0] = to.map((side, axis) => Math.round((side - from[axis]!) / 2));
  if (x > 0 && y > 0) return picture.pipe(pad({ left: x, right: x, top: y, bottom: y }));
}
