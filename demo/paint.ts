import { Picture } from 'framepipe';

/** A picture drawn with the 2D canvas. */
export function painted(
  width: number,
  height: number,
  paint: (pen: OffscreenCanvasRenderingContext2D) => void,
): Promise<Picture> {
  const canvas = new OffscreenCanvas(width, height);
  paint(canvas.getContext('2d')!);
  return Picture.load(canvas);
}
