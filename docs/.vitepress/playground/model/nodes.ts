// Questions about nodes and their wiring.
import { inspectNode, Scene, TextSource, type Filter, type GraphNode, type Size } from 'framepipe';
import { AlphaVideo } from 'framepipe/player';
import { SHADER_TEXTS, shaderKindOf } from './custom-filter.js';

export const isFilter = (node: object | undefined): node is Filter => !!node && 'definition' in node;

/** Whether a preset holds it. All other cards are assets. */
export const isPart = (node: GraphNode | undefined): boolean =>
  isFilter(node) || node instanceof Scene || node instanceof TextSource;

export const isBlend = (node: GraphNode): boolean => isFilter(node) && node.name.endsWith('Blend');

/** Whether it is made to lie over a picture, in its own shape. */
export const isOverlay = (node: GraphNode | undefined): boolean =>
  node instanceof AlphaVideo || node instanceof TextSource;

export const sizeOf = (node: GraphNode | undefined): Size | undefined => node && inspectNode(node).size;

/** A filter's inputs, or a scene's layers from back to front. */
export function feedsOf(node: GraphNode): (GraphNode | undefined)[] {
  return (node instanceof Scene ? node.layers : inspectNode(node).inputs).map((feed) => feed.node);
}

/** `node` and all that feeds it, inputs first. */
export function andAbove(node: GraphNode, found = new Set<GraphNode>()): Set<GraphNode> {
  if (!found.has(node)) for (const feed of feedsOf(node)) if (feed) andAbove(feed, found);
  return found.add(node);
}

/** The chain of first inputs that ends at `node`, from its start. */
export function chainOf(node: GraphNode): GraphNode[] {
  const [first] = feedsOf(node);
  return first ? [...chainOf(first), node] : [node];
}

export const originOf = (node: GraphNode): GraphNode => chainOf(node)[0]!;

export type Input = readonly [reader: GraphNode, index: number];

/** The first input at or above `node` that waits for a picture. */
export function gapAbove(node: GraphNode): Input | undefined {
  for (const each of andAbove(node)) {
    const index = each instanceof Scene && !each.layers.length ? 0 : feedsOf(each).indexOf(undefined);
    if (index >= 0) return [each, index];
  }
}

export function glslOf(node: GraphNode | undefined): string | undefined {
  return isFilter(node) ? SHADER_TEXTS.get(node.definition) : undefined;
}

/** Whether it is a shader in one of the formats whose y axis points up. */
export const isImported = (node: GraphNode | undefined): boolean =>
  shaderKindOf(glslOf(node) ?? '') !== 'own';
