// What a preset holds besides filters. Only their types are imported, so a page ships just the kinds that it passes.
import { keyframesOf } from '../animation/animator.js';
import type { Mixer } from '../audio/index.js';
import type { BaseNode } from '../core/index.js';
import type { Scene, Transition } from '../scene/index.js';
import type { Captions, Clock, TextSource } from '../sources/index.js';
import type { Timeline } from '../timeline/index.js';

/** A class that a preset may name. */
export interface KindClass {
  readonly presetKind: string;
  new (options: object): BaseNode & { add(source: unknown, options: object): unknown };
}

/** A part's entry, with live values where the preset will have links. */
export interface Entry {
  readonly params?: object;
  readonly inputs?: readonly (BaseNode | undefined)[];
  readonly members?: readonly { readonly source: unknown; readonly params: object }[];
}

interface Kind {
  /** The field for what is wired into it. */
  readonly list?: 'inputs' | 'layers' | 'clips' | 'channels';
  entryOf(part: never): Entry;
}

const KINDS: Readonly<Record<string, Kind>> = {
  Scene: {
    list: 'layers',
    entryOf: ({ params, layers }: Scene) => ({
      params: { ...params, camera: Object.keys(params.camera).length ? params.camera : undefined },
      members: layers.map((layer) => ({
        source: layer.node,
        params: { ...layer.params, ...keyframesOf(layer) },
      })),
    }),
  },
  Timeline: { list: 'clips', entryOf: ({ params, clips }: Timeline) => ({ params, members: clips }) },
  Mixer: { list: 'channels', entryOf: ({ channels }: Mixer) => ({ members: channels }) },
  Transition: {
    list: 'inputs',
    entryOf: ({ width, height, fit, current }: Transition) => ({
      params: { width, height, fit },
      inputs: [current],
    }),
  },
  Clock: {
    list: 'inputs',
    entryOf: ({ frameRate, duration, size, inputs }: Clock) => ({
      params: { frameRate, size, duration: duration < Infinity ? duration : undefined },
      inputs,
    }),
  },
  TextSource: { entryOf: ({ params }: TextSource) => ({ params }) },
  Captions: { entryOf: captionsEntry },
};

export const KIND_NAMES = /* @__PURE__ */ Object.keys(KINDS);

export function kindNamed(name: unknown): Kind | undefined {
  return KIND_NAMES.includes(name as string) ? KINDS[name as string] : undefined;
}

export function kindNameOf(kind: unknown): string | undefined {
  return (kind as Partial<KindClass> | undefined)?.presetKind;
}

/** A link cannot point ahead to the timeline that they are in, so they take its time through their clip. */
function captionsEntry(captions: Captions): Entry {
  const { params, cues, follow, delay } = captions;
  const clip = (follow as Partial<Timeline> | undefined)?.clips?.find(({ source }) => source === captions);
  const timing = clip ? { delay: delay - clip.at + (clip.params.keyframeOffset ?? 0) } : { follow, delay };
  return { params: { ...params, text: undefined, cues, ...timing } };
}
