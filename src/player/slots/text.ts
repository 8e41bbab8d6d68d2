import { createCanvas2D } from '../../core/canvas.js';
import { FramepipeError } from '../../core/errors.js';
import type { Size } from '../../core/geometry.js';
import type { TextStyle } from '../formats/metadata.js';
import { waitAtMost } from '../wait.js';

export interface SlotText extends TextStyle {
  readonly text: string;
  /** As in CSS. Default `sans-serif`. */
  readonly fontFamily?: string;
}

const MAX_TEXT_LENGTH = 1000;
/** Text shrinks no further than this, in pixels. What still does not fit is cut. */
const MIN_FONT_SIZE = 6;
/** After so many seconds a web font is given up on, as browsers do for a page's text. */
const FONT_TIMEOUT = 3;
const DEFAULT_SHARE_OF_HEIGHT = 0.8;

/** One line on a clear canvas, in the middle from top to bottom, and as large as fits. */
export async function drawText(style: SlotText, [width, height]: Size): Promise<OffscreenCanvas> {
  if (typeof OffscreenCanvas === 'undefined') {
    throw new FramepipeError(
      'UNSUPPORTED',
      'Text needs a 2D canvas, which is missing here. Pass a picture of it.',
    );
  }
  const { bold, color = 'black', textAlign = 'center', fontFamily = 'sans-serif' } = style;
  const { fontSize = DEFAULT_SHARE_OF_HEIGHT * height } = style;
  let text = style.text.slice(0, MAX_TEXT_LENGTH);
  const font = (pixels: number): string => `${bold ? 'bold ' : ''}${pixels}px ${fontFamily}`;
  await loadFont(font(fontSize), text);

  const pen = createCanvas2D([width, height], { willReadFrequently: true });
  pen.font = font(fontSize);
  const ink = pen.measureText(text);
  const inkHeight = ink.actualBoundingBoxAscent + ink.actualBoundingBoxDescent;
  const fitting = (fontSize * width) / ink.width;
  const size = Math.min(
    fontSize,
    (fontSize * height) / Math.max(inkHeight, 1),
    Math.max(fitting, MIN_FONT_SIZE),
  );
  pen.font = font(size);
  if (size > fitting) text = cut(text, fitting / size);

  // Centring the font's box keeps names on one baseline. Tall ink moves off it rather than be cut.
  const line = pen.measureText(text);
  const centred = (height + line.fontBoundingBoxAscent - line.fontBoundingBoxDescent) / 2;
  const baseline = Math.min(
    Math.max(centred, line.actualBoundingBoxAscent),
    height - line.actualBoundingBoxDescent,
  );
  pen.fillStyle = color;
  pen.textAlign = textAlign;
  pen.fillText(text, { left: 0, center: width / 2, right: width }[textAlign], baseline, width);
  return pen.canvas;
}

/** About `share` of the text, in whole characters as a reader sees them. */
function cut(text: string, share: number): string {
  const characters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  return `${characters.slice(0, Math.max(0, characters.length * share - 1)).join('')}…`;
}

/** A font that fails or never comes leaves the text in the next one of its family list. */
function loadFont(font: string, text: string): Promise<void> {
  const { fonts } = globalThis.document ?? globalThis;
  return waitAtMost(FONT_TIMEOUT, fonts.load(font, text));
}
