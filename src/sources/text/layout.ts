import type { AnyCanvas2D } from '../../base/canvas.js';
import type { Size } from '../../base/geometry.js';
import { wrapped } from './line-breaks.js';
import type { TextParams } from './options.js';

export interface Line {
  readonly text: string;
  readonly direction: 'ltr' | 'rtl';
  readonly left: number;
  readonly baseline: number;
  /** A line that measured wider is squeezed to this. */
  readonly width: number;
}

/** All that it takes to paint some text, at any scale. */
export interface TextLayout {
  readonly params: TextParams;
  readonly font: string;
  readonly size: Size;
  readonly lines: readonly Line[];
}

/** How far the middle of a line lies above its baseline, in ems. Platforms disagree on a font's own figures. */
const MIDDLE = 0.35;
/** A shadow has faded to nothing at three standard deviations, each half its blur. */
const SHADOW_REACH = 1.5;
const SHARES = { left: 0, top: 0, center: 0.5, middle: 0.5, right: 1, bottom: 1 };

const LINE_BREAK = /\r\n|[\n\r\u0085\u2028\u2029]/;
const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

function directionOf(paragraph: string): Line['direction'] {
  return RIGHT_TO_LEFT.test(/[\p{L}\u200e\u200f]/u.exec(paragraph)?.[0] ?? '') ? 'rtl' : 'ltr';
}

/** Canvases end the text at a NUL, or draw boxes. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ').replace(/\p{Cs}/gu, '\ufffd');
}

/** The same on opposite sides, so that centred text is in the middle of its box. */
function insetsOf({ padding, strokeWidth, shadowBlur, shadowOffset }: TextParams): Size {
  const inset = (axis: 0 | 1): number =>
    Math.max(
      typeof padding === 'number' ? padding : padding[axis],
      strokeWidth + SHADOW_REACH * shadowBlur + Math.abs(shadowOffset[axis]),
    );
  return [inset(0), inset(1)];
}

/** `ruler` has `font`. */
export function layOut(params: TextParams, font: string, ruler: AnyCanvas2D): TextLayout {
  const { text, fontSize, textAlign, verticalAlign } = params;
  if (!text) return { params, font, size: [params.width ?? 1, params.height ?? 1], lines: [] };
  const [across, down] = insetsOf(params);
  const limit = params.width ?? params.maxWidth ?? Infinity;
  const room = Math.max(1, limit - 2 * across);
  const measured = text.split(LINE_BREAK).flatMap((written) => {
    const paragraph = printable(written);
    const direction = params.direction === 'auto' ? directionOf(paragraph) : params.direction;
    Object.assign(ruler, { direction, textAlign: 'left' });
    const lines = params.wrap
      ? wrapped(paragraph, room, (part) => ruler.measureText(part).width)
      : [paragraph];
    return lines.map((line) => ({ text: line, direction, metrics: ruler.measureText(line) }));
  });

  // Italics and stacked accents reach past their lines. A box grows to hold them, unless its size is given.
  const pitch = params.lineHeight * fontSize;
  const baselineOf = (index: number): number => (index + 0.5) * pitch + MIDDLE * fontSize;
  const blockHeight = measured.length * pitch;
  let [widest, overhang, inkTop, inkBottom] = [0, 0, Infinity, -Infinity];
  measured.forEach(({ metrics }, index) => {
    widest = Math.max(widest, metrics.width);
    overhang = Math.max(
      overhang,
      metrics.actualBoundingBoxLeft,
      metrics.actualBoundingBoxRight - metrics.width,
    );
    inkTop = Math.min(inkTop, baselineOf(index) - metrics.actualBoundingBoxAscent);
    inkBottom = Math.max(inkBottom, baselineOf(index) + metrics.actualBoundingBoxDescent);
  });
  const [above, below] = [Math.max(0, -inkTop), Math.max(0, inkBottom - blockHeight)];
  const whole = (length: number): number => Math.max(1, Math.ceil(length));
  const width = params.width ?? Math.min(whole(widest + 2 * (across + overhang)), Math.floor(limit));
  const height = params.height ?? whole(blockHeight + above + below + 2 * down);

  const aligned = down + (height - 2 * down - blockHeight) * SHARES[verticalAlign];
  // Lines keep their baselines, and only tall ink moves off them rather than be cut.
  const fits = inkBottom - inkTop <= height - 2 * down + 0.5;
  const top = fits ? Math.min(Math.max(aligned, down - inkTop), height - down - inkBottom) : aligned;
  const margin = across + Math.min(overhang, Math.max(0, (width - widest) / 2 - across));
  const lines = measured.map(({ text, direction, metrics }, index): Line => {
    const fromStart = textAlign === 'start' || textAlign === 'end';
    const share = fromStart ? Number((textAlign === 'end') === (direction === 'ltr')) : SHARES[textAlign];
    const lineWidth = Math.min(metrics.width, room);
    const left = margin + (width - 2 * margin - lineWidth) * share;
    return { text, direction, left, baseline: top + baselineOf(index), width: lineWidth };
  });
  return { params, font, size: [width, height], lines };
}
