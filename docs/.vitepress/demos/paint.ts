import { Picture, type Context } from 'framepipe';

/** A picture drawn with the 2D canvas. */
export function painted(
  context: Context,
  width: number,
  height: number,
  paint: (pen: OffscreenCanvasRenderingContext2D) => void,
): Promise<Picture> {
  const canvas = new OffscreenCanvas(width, height);
  paint(canvas.getContext('2d')!);
  return Picture.load(canvas, { context });
}

export function avatarOf(name: string): OffscreenCanvas {
  const pen = new OffscreenCanvas(160, 160).getContext('2d')!;
  const hue = [...name].reduce((sum, letter) => sum + 47 * letter.charCodeAt(0), 0);
  const gradient = pen.createLinearGradient(0, 0, 160, 160);
  for (const stop of [0, 1])
    gradient.addColorStop(stop, `oklch(${0.75 - 0.25 * stop} 0.15 ${hue + 50 * stop})`);
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, 160, 160);
  Object.assign(pen, { fillStyle: 'white', font: 'bold 90px sans-serif', textAlign: 'center' });
  pen.fillText([...name][0] ?? '', 80, 112);
  return pen.canvas;
}
