// What can be dragged on the picture: a filter's centres, and the layers of a scene or a text.
import type { Filter, GraphNode, Point } from 'framepipe';
import { adjust } from './animate.js';
import { isFilter, isImported, isPart } from './nodes.js';
import { placesOf } from './scenes.js';
import { bench } from './workbench.js';

/** Its points are shares of the picture, from the top left. */
export interface Handle {
  readonly title: string;
  readonly at: Point;
  moveTo(point: Point): void;
}

export function handlesOf(node: GraphNode): Handle[] {
  return isFilter(node) ? centresOf(node) : isPart(node) ? layersOf(node) : [];
}

function centresOf(filter: Filter): Handle[] {
  const turned = ([x, y]: Point): Point => [x, isImported(filter) ? 1 - y : y];
  return Object.entries(filter.definition.params ?? {})
    .filter(([name, { type }]) => type === 'point' && !/size/i.test(name))
    .map(([name]) => ({
      title: name,
      at: turned(filter.params[name] as Point),
      moveTo: (point) => adjust(filter, { [name]: turned(point).map((share) => Number(share.toFixed(3))) }),
    }));
}

function layersOf(node: GraphNode): Handle[] {
  return placesOf(node, bench.cards.value).map(({ scene: { width, height }, layer }) => ({
    title: bench.titleOf(layer.node),
    at: [layer.params.x / width, layer.params.y / height],
    moveTo: ([x, y]) => adjust(layer, { x: Math.round(x * width), y: Math.round(y * height) }),
  }));
}
