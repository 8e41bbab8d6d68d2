import { Graph, layout } from '@dagrejs/dagre';
import type { Point } from 'framepipe';

export const CARD = { width: 136, height: 104 };

interface Placed {
  readonly x: number;
  readonly y: number;
}

/** Places for the cards, from left to right, by their top left corners. */
export function arrange(
  ids: readonly string[],
  wires: readonly { source: string; target: string }[],
): Map<string, Point> {
  const graph = new Graph().setGraph({ rankdir: 'LR', ranksep: 40, nodesep: 18 });
  for (const id of ids) graph.setNode(id, { ...CARD });
  for (const { source, target } of wires) graph.setEdge(source, target, {});
  layout(graph);
  // Dagre puts first inputs lowest, so its y is turned over.
  const cornerOf = ({ x, y }: Placed): Point => [x - CARD.width / 2, -y - CARD.height / 2];
  return new Map(ids.map((id) => [id, cornerOf(graph.node(id) as Placed)]));
}
