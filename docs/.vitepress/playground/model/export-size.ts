import type { Size } from 'framepipe';

/** The most, either way up, that H.264 encoders and players commonly take. */
const LARGEST: Size = [3840, 2160];

/** The size to reduce a picture to for H.264, if it must be. A gift's frame holds two `abreast`. */
export function reducedForH264([width, height]: Size, abreast = 1): Size | undefined {
  const sides = [abreast * width, height];
  const scale = Math.min(LARGEST[0] / Math.max(...sides), LARGEST[1] / Math.min(...sides));
  const even = (side: number): number => Math.max(2, 2 * Math.round((side * scale) / 2));
  return scale < 1 ? [even(width), even(height)] : undefined;
}
