import type { AnyCanvas2D } from '../../base/canvas.js';
import { FramepipeError, show } from '../../base/errors.js';
import type { Color, Size } from '../../base/geometry.js';
import type { TextPlatform } from '../../media/text-platform.js';
import type { TextLayout } from './layout.js';
import { PAINTS, type TextParams } from './options.js';

function css(color: Color | string): string {
  if (typeof color === 'string') return color;
  const [red, green, blue, alpha = 1] = color.map((level) => Math.min(Math.max(level, 0), 1));
  return `rgba(${[red!, green!, blue!].map((level) => Math.round(255 * level)).join(', ')}, ${alpha.toFixed(4)})`;
}

/** A canvas ignores a colour that it cannot parse, and keeps the one that it had. */
export function checkColors(owner: string, params: TextParams, ruler: AnyCanvas2D): void {
  for (const name of PAINTS) {
    const color = params[name];
    if (typeof color !== 'string') continue;
    const after = (other: string): unknown => {
      ruler.fillStyle = other;
      ruler.fillStyle = color;
      return ruler.fillStyle;
    };
    if (after('#000000') !== after('#ffffff'))
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `${owner}'s ${name} is ${show(color)}. It must be a CSS colour.`,
      );
  }
}

/** The text on a new canvas, at a whole multiple of its size. */
export function paint(platform: TextPlatform, layout: TextLayout, scale: number): AnyCanvas2D {
  const { background, cornerRadius, shadowBlur, shadowColor, shadowOffset } = layout.params;
  const size: Size = [layout.size[0] * scale, layout.size[1] * scale];
  const canvas = platform.createCanvas(size);
  if (!layout.lines.length) return canvas;
  if (background) {
    canvas.fillStyle = css(background);
    fillBox(canvas, size, cornerRadius * scale);
  }
  if (!shadowBlur && !shadowOffset.some(Boolean)) return paintLines(canvas, layout, scale);

  // Letters and outlines cast one shadow together, which falls on none of them.
  const letters = paintLines(platform.createCanvas(size), layout, scale);
  canvas.shadowColor = css(shadowColor);
  canvas.shadowBlur = shadowBlur * scale;
  canvas.shadowOffsetX = shadowOffset[0] * scale;
  canvas.shadowOffsetY = shadowOffset[1] * scale;
  canvas.drawImage(letters.canvas, 0, 0);
  return canvas;
}

/** Safari has had `roundRect` only since 16. */
function fillBox(canvas: AnyCanvas2D, [width, height]: Size, cornerRadius: number): void {
  const radius = Math.min(cornerRadius, width / 2, height / 2);
  canvas.moveTo(width / 2, 0);
  canvas.arcTo(width, 0, width, height, radius);
  canvas.arcTo(width, height, 0, height, radius);
  canvas.arcTo(0, height, 0, 0, radius);
  canvas.arcTo(0, 0, width, 0, radius);
  canvas.fill();
}

function paintLines(canvas: AnyCanvas2D, { params, font, lines }: TextLayout, scale: number): AnyCanvas2D {
  canvas.scale(scale, scale);
  canvas.font = font;
  canvas.textAlign = 'left';
  canvas.fillStyle = css(params.color);
  canvas.strokeStyle = css(params.strokeColor);
  canvas.lineWidth = 2 * params.strokeWidth;
  canvas.lineJoin = 'round';
  // All the outlines first, so that none covers the line above it.
  for (const draw of params.strokeWidth ? (['strokeText', 'fillText'] as const) : (['fillText'] as const)) {
    for (const { text, direction, left, baseline, width } of lines) {
      canvas.direction = direction;
      if (width) canvas[draw](text, left, baseline, width + 0.5);
    }
  }
  return canvas;
}
