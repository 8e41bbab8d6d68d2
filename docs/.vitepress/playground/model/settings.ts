// Reading what filters, text, scenes and their layers are set to.
import { keyframesOf, Scene, type GraphNode, type Keyframe } from 'framepipe';
import { isFilter } from './nodes.js';

export type Settings = Readonly<Record<string, unknown>>;

/** A filter, a text, a scene or a layer. */
export interface Adjustable {
  readonly params: object;
  set(changes: never): unknown;
}

/** What would make its twin: keyframes where it has them, and else values. */
export function settingsOf(owner: Adjustable): Settings {
  return { ...owner.params, ...keyframesOf(owner) };
}

export function keysOf(owner: Adjustable, name: string): readonly Keyframe[] {
  return keyframesOf(owner)[name]?.keys ?? [];
}

/** The times of all the keyframes on some cards. */
export function keyTimesOf(cards: Iterable<GraphNode>): number[] {
  return [...cards]
    .flatMap((card): Adjustable[] => (card instanceof Scene ? card.layers : isFilter(card) ? [card] : []))
    .flatMap((owner) => Object.values(keyframesOf(owner)))
    .flatMap(({ keys }) => keys.map(({ time }) => time));
}
