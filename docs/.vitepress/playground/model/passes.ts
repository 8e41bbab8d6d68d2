import { inspectNode, type CutReason, type GraphNode, type PassExplanation } from 'framepipe';
import { computed, shallowRef } from 'vue';
import { bench } from './workbench.js';

/** How the picture on show is drawn. The preview keeps it up to date. */
export const passes = shallowRef<readonly PassExplanation[]>([]);

export const draws = computed(() => passes.value.reduce((sum, pass) => sum + pass.draws, 0));

export const REASONS: Record<CutReason, string> = {
  output: 'It is the output.',
  'fusion is off': 'Fusion is off, so each step gets a framebuffer.',
  'several readers': 'It has several readers, and is computed once for them all.',
  'sampled freely': 'Its reader looks at other pixels than its own.',
  'own draws': 'It is made of draws of its own.',
  'own format': 'It needs a float framebuffer.',
  'rescaled by its reader': 'Its reader scales it, and that would change its pixels.',
  'still under live': 'It is still and costly, so it is drawn once and kept.',
  'shader budget': 'One shader cannot hold any more.',
};

/** Neighbouring passes get hues that are far apart. */
export const colorOfPass = (index: number): string => `oklch(0.72 0.15 ${165 + 137.5 * index})`;

/** A card, and the nodes inside it: a gift's movie and mask, or a scene's layers. */
function nodesOf(card: GraphNode): GraphNode[] {
  const isInside = (node: GraphNode): boolean => !bench.cards.value.includes(node);
  const nodes = new Set([card]);
  for (const node of nodes) {
    if (node.disposed) continue;
    const { inputs, inner = inputs.flatMap((input) => input.node ?? []) } = inspectNode(node);
    for (const each of inner.filter(isInside)) nodes.add(each);
  }
  return [...nodes];
}

const passesByCard = computed(() => {
  const indicesOf = (own: GraphNode[]): number[] =>
    passes.value.flatMap(({ nodes }, index) => (nodes.some((node) => own.includes(node)) ? index : []));
  return new Map(bench.cards.value.map((card) => [card, indicesOf(nodesOf(card))]));
});

/** The indices of those that a card is drawn in. */
export const passesOf = (card: GraphNode): number[] => passesByCard.value.get(card) ?? [];
