// Keeps pictures in shape when an edit changes the size of what they lie on.
import { Scene, type Filter, type GraphNode } from 'framepipe';
import { pad } from 'framepipe/filters';
import { andAbove, chainOf, feedsOf, isBlend, isOverlay, originOf, sizeOf } from './nodes.js';
import { rescale } from './scenes.js';

const MAX_MARGIN = 4096;

interface Fitting {
  /** The sizes that it depends on, as text. */
  readonly sizes: string;
  /** Gives the filter that it had to add, if any. */
  apply(sizesBefore: string | undefined): GraphNode | void;
}

/**
 * Call before an edit, and call what it gives after. That refits only what the edit resized, so a fit that the user has
 * changed or removed stays so. It gives the filters that it added.
 */
export function watchSizes(cards: readonly GraphNode[]): (cards: readonly GraphNode[]) => GraphNode[] {
  const before = new Map(cards.map((card) => [card, fittingOf(card)?.sizes]));
  return (after) => {
    const inOrder = new Set<GraphNode>();
    for (const card of after) andAbove(card, inOrder);
    return [...inOrder].flatMap((card) => {
      const fitting = fittingOf(card);
      return (fitting?.sizes !== before.get(card) && fitting?.apply(before.get(card))) || [];
    });
  };
}

function fittingOf(card: GraphNode): Fitting | undefined {
  return card instanceof Scene ? backdropOf(card) : isBlend(card) ? overlayOf(card) : undefined;
}

/** A blend stretches its top input, so a gift or a text there is padded to the shape of what lies under it. */
function overlayOf(blend: GraphNode): Fitting | undefined {
  const [base, top] = feedsOf(blend);
  const chain = top ? chainOf(top) : [];
  if (!isOverlay(chain[0]) || chain.some(isBlend)) return;
  const isMargin = (node: GraphNode): node is Filter =>
    node.name === 'pad' && String(sizeOf(node)) === String(sizeOf(top));
  const margin = chain.filter(isMargin).at(-1);
  const [under, own] = [base, margin ? feedsOf(margin)[0] : top].map(sizeOf);
  if (!under || !own) return;
  const apply = (): GraphNode | void => {
    const scale = Math.max(own[0] / under[0], own[1] / under[1]);
    const [x, y] = under.map((side, axis) =>
      Math.min(MAX_MARGIN, Math.round((side * scale - own[axis]!) / 2)),
    );
    const params = { left: x, right: x, top: y, bottom: y };
    if (margin) margin.set(params);
    else if (x || y) return top!.pipe(pad(params)).addTarget(blend, 1);
  };
  return { sizes: String([under, own]), apply };
}

/** A scene that its backdrop filled, pixel for pixel, takes that picture's new size. */
function backdropOf(scene: Scene): Fitting | undefined {
  const [back] = scene.layers;
  const size = sizeOf(back?.node);
  if (!back || !size || isOverlay(originOf(back.node))) return;
  const whole = String([scene.width, scene.height]);
  const apply = (before = whole): void => {
    if (before === whole && Math.round(back.params.width ?? 0) === scene.width) rescale(scene, size);
  };
  return { sizes: String(size), apply };
}
