import type { Size } from '../../base/geometry.js';
import { defaultsOf } from '../../base/params.js';
import type { Context, GraphNode } from '../../core/index.js';
import { familiesOf, fontOf, platformOf, rulerFor } from '../../sources/text/fonts.js';
import { layOut, printable } from '../../sources/text/layout.js';
import { charactersOf } from '../../sources/text/line-breaks.js';
import { TEXT_PARAMS, type TextParams } from '../../sources/text/options.js';
import { PaintedText } from '../../sources/text/painted-text.js';
import type { TextStyle } from '../formats/metadata.js';
import { waitAtMost } from '../wait.js';

/** Text for a slot. What is left out has the file's own style. */
export interface SlotText extends TextStyle {
  readonly text: string;
  /** As in CSS. Default `sans-serif`. */
  readonly fontFamily?: string;
}

const MAX_TEXT_LENGTH = 1000;
/** Text shrinks no further than this, in pixels. What still does not fit is cut. */
const MIN_FONT_SIZE = 6;
const DEFAULT_SHARE_OF_HEIGHT = 0.8;
/** After so many seconds a web font is given up on, as browsers do for a page's text. */
const FONT_TIMEOUT = 3;
const MEASURED_SIZE = 100;

/** One line on a clear picture, in the middle from top to bottom, and as large as fits. */
export async function drawText(given: SlotText, [width, height]: Size, context: Context): Promise<GraphNode> {
  const { bold, color = 'black', textAlign = 'center', fontFamily } = given;
  const style: TextParams = {
    ...defaultsOf(TEXT_PARAMS),
    ...{ color, textAlign, fontFamily, width, height },
    fontWeight: bold ? 'bold' : 'normal',
    verticalAlign: 'middle',
    wrap: false,
  };
  const fontAt = (fontSize: number): string => fontOf({ ...style, fontSize }, familiesOf(style));
  const platform = platformOf(context);
  const whole = printable(given.text.slice(0, MAX_TEXT_LENGTH));
  // A gift must go on, so a font that fails or never comes leaves the text in the next one of its list.
  const loading = platform.loadFonts(fontAt(MEASURED_SIZE), whole);
  if (loading) await waitAtMost(FONT_TIMEOUT, loading);

  const ink = rulerFor(platform, fontAt(MEASURED_SIZE)).measureText(whole);
  const fitting = (MEASURED_SIZE * width) / ink.width;
  const fontSize = Math.min(
    given.fontSize ?? DEFAULT_SHARE_OF_HEIGHT * height,
    (MEASURED_SIZE * height) / Math.max(ink.actualBoundingBoxAscent + ink.actualBoundingBoxDescent, 10),
    Math.max(fitting, MIN_FONT_SIZE),
  );
  const text = fontSize > fitting ? cut(whole, fitting / fontSize) : whole;
  const font = fontAt(fontSize);
  const node = new PaintedText('Text', { context });
  try {
    node.show(layOut({ ...style, text, fontSize }, font, rulerFor(platform, font)));
  } catch (error) {
    node.dispose();
    throw error;
  }
  return node;
}

/** About `share` of the text, in whole characters as a reader sees them. */
function cut(text: string, share: number): string {
  const characters = charactersOf(text);
  return `${characters.slice(0, Math.max(0, characters.length * share - 2)).join('')}…`;
}
