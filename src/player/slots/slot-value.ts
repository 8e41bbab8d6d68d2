import { GraphNode, type Context } from '../../core/index.js';
import { checkOptions, type ParamSpecs } from '../../base/params.js';
import { Picture, type PictureInput } from '../../sources/picture.js';
import { TEXT_ALIGNS, type SlotInfo } from '../formats/metadata.js';
import { given, TEXT_OPTION } from '../options.js';
import { drawText, type SlotText } from './text.js';

/** A picture for a slot, with another in reserve. */
export interface SlotPicture {
  readonly picture: PictureInput;
  /** Shown if the picture does not load. */
  readonly fallback?: SlotValue;
}

/** A string is text in a text slot, and a URL in an image slot. Nothing, or an empty string, clears the slot. */
export type SlotValue = PictureInput | number | GraphNode | SlotText | SlotPicture | null | undefined;

/** By slot name. Names that a file does not have are ignored, so one set can serve every gift. */
export type SlotValues = Readonly<Record<string, SlotValue>>;

const TEXT = {
  text: TEXT_OPTION,
  color: TEXT_OPTION,
  fontFamily: TEXT_OPTION,
  bold: { type: 'boolean', default: undefined },
  fontSize: { type: 'number', default: undefined, limits: [1, 4096] },
  textAlign: { type: 'choice', options: TEXT_ALIGNS, default: undefined },
} as const satisfies ParamSpecs;

/** The key of `values` that names a slot. VAP's brackets are optional. */
export function keyFor(name: string, values: SlotValues): string | undefined {
  return [name, name.replace(/^\s*\[(.*)\]\s*$/s, '$1').trim(), `[${name}]`].find((key) =>
    Object.hasOwn(values, key),
  );
}

export interface SlotContent {
  readonly node: GraphNode;
  /** False for the caller's own node, which outlives the gift. */
  readonly owned: boolean;
}

export async function loadSlot(
  value: SlotValue,
  slot: SlotInfo,
  options: { context: Context; signal: AbortSignal },
): Promise<SlotContent | undefined> {
  if (value === undefined || value === null || value === '') return;
  if (value instanceof GraphNode) return { node: value, owned: false };
  const load = async (source: PictureInput): Promise<SlotContent> => ({
    node: await Picture.load(source, options),
    owned: true,
  });
  if (typeof value === 'number' || (typeof value === 'string' && slot.type === 'text'))
    return loadSlot({ text: String(value) }, slot, options);

  if (has<SlotText>(value, 'text')) {
    const style = { ...slot, text: '', ...given(checkOptions('The text', TEXT, value)) };
    const node = await drawText(style, [Math.ceil(slot.width), Math.ceil(slot.height)], options.context);
    return { node, owned: true };
  }
  if (!has<SlotPicture>(value, 'picture')) return load(value);
  const { picture, fallback } = value;
  if (!fallback) return load(picture);
  return load(picture).catch(() => loadSlot(fallback, slot, options));
}

function has<T extends object>(value: unknown, key: keyof T): value is T {
  // A Blob inherits a `text`.
  return Object.hasOwn(Object(value) as object, key);
}
