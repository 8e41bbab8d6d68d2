import type { Context } from '../../core/index.js';
import type { Size } from '../../base/geometry.js';
import type { PictureInput } from '../../sources/picture.js';
import type { TextStyle } from '../formats/metadata.js';
import { canvasPen } from './canvas-pen.js';
import { svgPen } from './svg-pen.js';

/** Text for a slot. What is left out has the file's own style. */
export interface SlotText extends TextStyle {
  readonly text: string;
  /** As in CSS. Default `sans-serif`. */
  readonly fontFamily?: string;
}

/** The extent of a line's ink, in ems, from its baseline. */
export interface Ink {
  readonly width: number;
  readonly ascent: number;
  readonly descent: number;
}

/** One way of drawing text in one style. */
export interface Pen {
  measure(text: string): Promise<Ink>;
  draw(text: string, fontSize: number, x: number, baseline: number): PictureInput;
}

export type PenStyle = Required<Omit<SlotText, 'text' | 'fontSize'>>;

const MAX_TEXT_LENGTH = 1000;
/** Text shrinks no further than this, in pixels. What still does not fit is cut. */
const MIN_FONT_SIZE = 6;
const DEFAULT_SHARE_OF_HEIGHT = 0.8;
/** How far the middle of a line lies above its baseline, in ems. */
const MIDDLE = 0.35;

/** One line on a clear picture, in the middle from top to bottom, and as large as fits. */
export async function drawText(
  given: SlotText,
  [width, height]: Size,
  context: Context,
): Promise<PictureInput> {
  const { bold = false, color = 'black', textAlign = 'center', fontFamily = 'sans-serif' } = given;
  const { fontSize = DEFAULT_SHARE_OF_HEIGHT * height } = given;
  const style = { bold, color, textAlign, fontFamily };
  const pen = context.adapters.decodePicture
    ? svgPen(style, [width, height], context)
    : canvasPen(style, [width, height]);
  const text = given.text.slice(0, MAX_TEXT_LENGTH).replace(/\p{Cc}/gu, ' ');
  const ink = await pen.measure(text);

  const fitting = width / ink.width;
  const size = Math.min(
    fontSize,
    height / Math.max(ink.ascent + ink.descent, 0.1),
    Math.max(fitting, MIN_FONT_SIZE),
  );
  // Names share one baseline, and only tall ink moves off it rather than be cut.
  const baseline = Math.min(
    Math.max(height / 2 + MIDDLE * size, ink.ascent * size),
    height - ink.descent * size,
  );
  const x = { left: 0, center: width / 2, right: width }[textAlign];
  return pen.draw(size > fitting ? cut(text, fitting / size) : text, size, x, baseline);
}

/** A flag, or a letter or emoji with its marks and what is joined to it. Firefox has had a segmenter only since 125. */
const CHARACTER = /\p{RI}{2}|[^](?:[\p{M}\p{EMod}\u{e0020}-\u{e007f}]|\u200d[^]?)*/gu;

function charactersOf(text: string): string[] {
  return Intl.Segmenter
    ? Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment)
    : (text.match(CHARACTER) ?? []);
}

/** About `share` of the text, in whole characters as a reader sees them. */
function cut(text: string, share: number): string {
  const characters = charactersOf(text);
  return `${characters.slice(0, Math.max(0, characters.length * share - 2)).join('')}…`;
}
