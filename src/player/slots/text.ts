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
/** Long text shrinks to this share of its size, and is then cut. */
const LEAST_SCALE = 0.6;
/** It shrinks further in a slot that would otherwise hold less than so many ems, but not under so many pixels. */
const [LEAST_EMS, MIN_FONT_SIZE] = [10, 6];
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

  const ruler = rulerFor(platform, fontAt(MEASURED_SIZE));
  const sizeToFit = (text: string): number => (MEASURED_SIZE * width) / ruler.measureText(text).width;
  const ink = ruler.measureText(whole);
  const wanted = Math.min(
    given.fontSize ?? DEFAULT_SHARE_OF_HEIGHT * height,
    (MEASURED_SIZE * height) / Math.max(ink.actualBoundingBoxAscent + ink.actualBoundingBoxDescent, 10),
  );
  const least = Math.min(wanted, Math.max(MIN_FONT_SIZE, Math.min(LEAST_SCALE * wanted, width / LEAST_EMS)));
  const text = cut(whole, (candidate) => sizeToFit(candidate) >= least);
  const fontSize = Math.min(wanted, sizeToFit(text));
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

/** As much of the text as fits, in whole characters as a reader sees them. */
function cut(text: string, fits: (text: string) => boolean): string {
  if (fits(text)) return text;
  const characters = charactersOf(text);
  const shortened = (count: number): string => `${characters.slice(0, count).join('').trimEnd()}…`;
  let count = 0;
  while (count < characters.length && fits(shortened(count + 1))) count++;
  return shortened(count);
}
