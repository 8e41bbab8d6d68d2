// Questions about nodes and their wiring.
import { inspectNode, type Filter, type GraphNode } from 'framepipe';
import { SHADER_TEXTS, shaderKindOf } from './custom-filter.js';

export const isFilter = (node: GraphNode | undefined): node is Filter => !!node && 'definition' in node;

export const feedsOf = (node: GraphNode): (GraphNode | undefined)[] =>
  inspectNode(node).inputs.map((input) => input.node);

/** `node` and all that feeds it, inputs first. */
export function andAbove(node: GraphNode, found = new Set<GraphNode>()): Set<GraphNode> {
  if (!found.has(node)) for (const feed of feedsOf(node)) if (feed) andAbove(feed, found);
  return found.add(node);
}

/** The start of the chain of first inputs that ends at `node`. */
export function originOf(node: GraphNode): GraphNode {
  const [first] = feedsOf(node);
  return first ? originOf(first) : node;
}

export function glslOf(node: GraphNode | undefined): string | undefined {
  return isFilter(node) ? SHADER_TEXTS.get(node.definition) : undefined;
}

/** Whether it is a shader in one of the formats whose y axis points up. */
export const isImported = (node: GraphNode | undefined): boolean =>
  shaderKindOf(glslOf(node) ?? '') !== 'own';
