import type { Field } from './field.js';
import type { AlphaFraming } from './metadata.js';

export const ORIENTATIONS = ['portrait', 'landscape'] as const;
export type Orientation = (typeof ORIENTATIONS)[number];

/** What an AlphaPlayer gift's `config.json` says for one orientation. */
export interface AlphaPlayerConfig {
  readonly format: 'alphaplayer';
  /** Relative to the config. */
  readonly path: string;
  readonly framing: AlphaFraming;
}

/** By `align`. */
const FRAMINGS: readonly AlphaFraming[] = [
  { fit: 'fill', align: [0.5, 0.5] },
  { fit: 'contain', align: [0.5, 0.5] },
  { fit: 'cover', align: [0.5, 0.5] },
  { fit: 'cover', align: [0.5, 0] },
  { fit: 'cover', align: [0.5, 1] },
  { fit: 'cover', align: [0, 0.5] },
  { fit: 'cover', align: [1, 0.5] },
  { fit: 'width', align: [0.5, 0] },
  { fit: 'width', align: [0.5, 1] },
  { fit: 'height', align: [0, 0.5] },
  { fit: 'height', align: [1, 0.5] },
];

/** A config with only one orientation serves both. */
export function readAlphaPlayer(json: Field, orientation: Orientation): AlphaPlayerConfig {
  const entry = [orientation, ...ORIENTATIONS].map((name) => json.get(name)).find((each) => each.present)!;
  const [path, align] = [entry.get('path'), entry.get('align')];
  // Half of a surrogate pair cannot go into an address.
  if (!path.present || /\p{Cs}/u.test(path.text())) throw path.refuse("the video's file name");
  return {
    format: 'alphaplayer',
    path: path.text().trim(),
    framing: FRAMINGS[align.present ? align.number() : 0] ?? FRAMINGS[0]!,
  };
}
