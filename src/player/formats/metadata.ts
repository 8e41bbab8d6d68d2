import type { Fit, Point, Rect, Size } from '../../base/geometry.js';
import type { AlphaSide } from './detect.js';

/** `plain` is two halves, or rects that the caller gave. `movie` is not packed at all. */
export type AlphaFormat = 'vap' | 'yyeva' | 'alphaplayer' | 'stacked' | 'plain' | 'movie';

/** `reveal` is VAP's `centerFull`: the picture stands still while a changing mask uncovers it. */
export type SlotFit = 'fill' | 'contain' | 'cover' | 'reveal';

export const TEXT_ALIGNS = ['center', 'left', 'right'] as const;

/** How a slot's text is drawn. */
export interface TextStyle {
  /** A CSS colour. */
  readonly color?: string;
  readonly bold?: boolean;
  /** In pixels of the slot. Text that would not fit is drawn smaller. */
  readonly fontSize?: number;
  readonly textAlign?: (typeof TEXT_ALIGNS)[number];
}

/** A place for the caller's picture or text. Several may share a name. */
export interface SlotInfo extends TextStyle {
  readonly name: string;
  readonly type: 'image' | 'text';
  readonly width: number;
  readonly height: number;
  readonly fit: SlotFit;
}

/** One slot on one frame. */
export interface SlotPlacement {
  /** An index into the list of slots. */
  readonly slot: number;
  /** In the animation's pixels. */
  readonly at: Rect;
  /** In the frame's pixels. */
  readonly mask: Rect;
  /** Whether the mask is stored turned by a right angle. */
  readonly turned: boolean;
}

export interface SlotTable {
  readonly slots: readonly SlotInfo[];
  /** The names of slots that are neither a picture nor text. */
  readonly undrawable: readonly string[];
  /** By frame number, from back to front. */
  readonly frames: ReadonlyMap<number, readonly SlotPlacement[]>;
  /** How many frames the table speaks for. */
  readonly length: number;
}

export const NO_SLOTS: SlotTable = { slots: [], undrawable: [], frames: new Map(), length: 0 };

/** What a VAP or YYEVA file says of itself. */
export interface Metadata {
  readonly format: 'vap' | 'yyeva' | 'plain';
  /** The packer adds this to the VAP metadata of a side-by-side file. */
  readonly alphaSide?: AlphaSide;
  /** The frame and the animation that its rects refer to. */
  readonly frameSize: Size;
  readonly size: Size;
  readonly colorRect: Rect;
  readonly alphaRect: Rect;
  readonly table: SlotTable;
}

/** How an animation sits in a view. */
export interface AlphaFraming {
  readonly fit: Fit;
  /** From 0 to 1: `[0.5, 1]` is the middle of the bottom edge. */
  readonly align: Point;
}

export const MAX_METADATA_BYTES = 8 * 2 ** 20;
export const MAX_SLOTS = 64;
export const MAX_SLOT_SIDE = 4096;
export const MAX_PLACEMENTS = 32;
/** All slots together. Text is drawn at its slot's size, so a small file could otherwise ask for gigabytes. */
export const MAX_SLOT_PIXELS = 2 ** 26;
export const MAX_TABLE_FRAMES = 100_000;
