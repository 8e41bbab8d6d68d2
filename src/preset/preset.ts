/** Raise this, and migrate the older ones on load, whenever a saved preset would mean something else. */
export const PRESET_VERSION = 1;

/** An earlier entry of `nodes`, or something that the caller supplies by name. */
export type PresetLink = { readonly node: number } | { readonly asset: string };

/** One filter of a {@link Preset}. */
export interface PresetNode {
  /** The name in its definition. */
  readonly filter: string;
  /** A value that is not plain data, such as a lookup table, is `{ asset }`. */
  readonly params?: Readonly<Record<string, unknown>>;
  /** `null` is an input that nothing feeds. */
  readonly inputs?: readonly (PresetLink | null)[];
}

/** A graph of filters as plain JSON. */
export interface Preset {
  readonly version: number;
  readonly nodes: readonly PresetNode[];
  readonly outputs: readonly PresetLink[];
}

/** What a preset names but does not hold: sources, other nodes, and values such as lookup tables. */
export type PresetAssets = Readonly<Record<string, unknown>>;
