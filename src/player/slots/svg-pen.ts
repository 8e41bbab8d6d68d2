import type { Context } from '../../core/index.js';
import type { Size } from '../../base/geometry.js';
import { capture } from '../../readback/capture.js';
import { Picture } from '../../sources/picture.js';
import type { Pen, PenStyle } from './text.js';

const MEASURED_SIZE = 20;
/** No character is wider than this, in ems, and no line reaches further from its baseline. */
const ROOM = 1.5;
const ANCHORS = { left: 'start', center: 'middle', right: 'end' };

/** Whatever it holds, the result is text to an XML parser. */
function escaped(text: string): string {
  return text
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' ')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** For Node, which has no canvas but reads SVG, in the system's fonts. */
export function svgPen({ bold, color, textAlign, fontFamily }: PenStyle, size: Size, context: Context): Pen {
  const style = `font-family="${escaped(fontFamily)}" font-weight="${bold ? 'bold' : 'normal'}" fill="${escaped(color)}"`;
  const svg = ([width, height]: Size, text: string, place: string): Blob =>
    new Blob([
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">`,
      `<text ${style} ${place}>${escaped(text)}</text></svg>`,
    ]);
  return {
    async measure(text) {
      const baseline = ROOM * MEASURED_SIZE;
      const sheet = svg(
        [baseline * (text.length + 1), 2 * baseline],
        text,
        `font-size="${MEASURED_SIZE}" y="${baseline}"`,
      );
      const picture = await Picture.load(sheet, { context });
      const { width, data } = await capture(picture).finally(() => picture.dispose());
      let [right, top, bottom] = [0, baseline, baseline];
      for (let pixel = 0; pixel < data.length / 4; pixel++) {
        if (!data[4 * pixel + 3]) continue;
        const row = Math.floor(pixel / width);
        [right, top, bottom] = [
          Math.max(right, (pixel % width) + 2),
          Math.min(top, row),
          Math.max(bottom, row + 1),
        ];
      }
      return {
        width: right / MEASURED_SIZE,
        ascent: (baseline - top) / MEASURED_SIZE,
        descent: (bottom - baseline) / MEASURED_SIZE,
      };
    },
    draw: (text, fontSize, x, baseline) =>
      svg(size, text, `font-size="${fontSize}" x="${x}" y="${baseline}" text-anchor="${ANCHORS[textAlign]}"`),
  };
}
