import type { Mixer } from '../audio/index.js';
import type { GraphNode } from '../core/index.js';

/** Raise this, and migrate the older ones on load, whenever a saved preset would mean something else. */
export const PRESET_VERSION = 2;

/** What a preset can hold. */
export type PresetPart = GraphNode | Mixer;

/** An earlier entry of `nodes`, or something that the caller supplies by name. */
export type PresetLink = { readonly node: number } | { readonly asset: string };

/** A scene's layer, a timeline's clip or a mixer's channel. */
export interface PresetMember {
  readonly source: PresetLink;
  /** What `add` takes. */
  readonly params?: Readonly<Record<string, unknown>>;
}

/** One part of a {@link Preset}. It has either `filter` or `kind`. */
export interface PresetNode {
  /** The name in its definition. */
  readonly filter?: string;
  /** `Scene`, `Timeline`, `Transition`, `TextSource`, `Captions`, `Clock` or `Mixer`. */
  readonly kind?: string;
  /** A value that is not plain data is a link, or `{ keyframes }`. */
  readonly params?: Readonly<Record<string, unknown>>;
  /** `null` is an input that nothing feeds. */
  readonly inputs?: readonly (PresetLink | null)[];
  /** A scene's. */
  readonly layers?: readonly PresetMember[];
  /** A timeline's. */
  readonly clips?: readonly PresetMember[];
  /** A mixer's. */
  readonly channels?: readonly PresetMember[];
}

/** A graph, or a whole project, as plain JSON. */
export interface Preset {
  readonly version: number;
  readonly nodes: readonly PresetNode[];
  readonly outputs: readonly PresetLink[];
}

/** What a preset names but does not hold: sources, other nodes, and values such as lookup tables and fonts. */
export type PresetAssets = Readonly<Record<string, unknown>>;
