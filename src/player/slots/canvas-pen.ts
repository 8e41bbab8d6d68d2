import { createCanvas2D } from '../../base/canvas.js';
import type { Size } from '../../base/geometry.js';
import { waitAtMost } from '../wait.js';
import type { Pen, PenStyle } from './text.js';

/** After so many seconds a web font is given up on, as browsers do for a page's text. */
const FONT_TIMEOUT = 3;
const MEASURED_SIZE = 100;

export function canvasPen({ bold, color, textAlign, fontFamily }: PenStyle, size: Size): Pen {
  const pen = Object.assign(createCanvas2D(size, { willReadFrequently: true }), {
    fillStyle: color,
    textAlign,
  });
  const font = (pixels: number): string => `${bold ? 'bold ' : ''}${pixels}px ${fontFamily}`;
  return {
    async measure(text) {
      // A font that fails or never comes leaves the text in the next one of its family list.
      const { fonts } = globalThis.document ?? globalThis;
      await waitAtMost(FONT_TIMEOUT, fonts.load(font(MEASURED_SIZE), text));
      pen.font = font(MEASURED_SIZE);
      const { width, actualBoundingBoxAscent, actualBoundingBoxDescent } = pen.measureText(text);
      return {
        width: width / MEASURED_SIZE,
        ascent: actualBoundingBoxAscent / MEASURED_SIZE,
        descent: actualBoundingBoxDescent / MEASURED_SIZE,
      };
    },
    draw(text, fontSize, x, baseline) {
      pen.font = font(fontSize);
      pen.fillText(text, x, baseline, size[0]);
      return pen.canvas;
    },
  };
}
