import { Scene, type GraphNode } from 'framepipe';
import { feedsOf } from './nodes.js';
import { setLayer } from './scenes.js';

/** Feeds one input of a filter or a scene, or with no `source` frees it. */
export function wire(source: GraphNode | undefined, reader: GraphNode, input: number): void {
  if (reader instanceof Scene) return setLayer(reader, input, source);
  if (source) return void source.pipe(reader, input);
  const feeds = feedsOf(reader);
  // Removing a target frees every input that the source fed.
  feeds[input]?.removeTarget(reader);
  feeds.forEach((feed, index) => index === input || feed?.pipe(reader, index));
}
