import { createCanvas2D } from '../../base/canvas.js';
import { coded, FramepipeError } from '../../base/errors.js';
import { sizeOf } from '../../base/geometry.js';
import type { DecodeStill } from '../adapters.js';
import type { ByteReader } from '../bytes/byte-reader.js';
import { checkPicture } from '../pictures.js';
import type { Animation } from './animation.js';
import { readApng } from './apng.js';
import type { AnimationFormat } from './format.js';
import { readGif } from './gif.js';
import { readAnimatedWebp } from './webp.js';

const READERS = { GIF: readGif, PNG: readApng, WebP: readAnimatedWebp };

/** Reads the whole file, which is small beside its frames, and decodes nothing. */
export async function readAnimation(
  name: string,
  reader: ByteReader,
  format: AnimationFormat,
  maxSize: number,
): Promise<Animation> {
  const length = await reader.size();
  checkPicture(name, undefined, length);
  const file = new Uint8Array(await reader.read(0, length));
  let animation: Animation | undefined;
  try {
    animation = READERS[format](file);
    if (animation && (!animation.frames.length || animation.size.includes(0)))
      throw new Error('It has no whole frame.');
  } catch (cause) {
    throw coded(cause, 'DECODE_FAILED', `${name} is damaged or cut short. Copy or download it again.`);
  }
  if (!animation)
    throw new FramepipeError('DECODE_FAILED', `${name} is a still ${format}, not a movie. Use Picture.load.`);
  for (const size of [animation.size, ...animation.frames.map(({ area }) => sizeOf(area))]) {
    checkPicture(name, size);
    if (Math.max(...size) <= maxSize) continue;
    const message = `${name} is ${size.join('×')}, over this GPU's limit of ${maxSize} pixels a side. Scale it down.`;
    throw new FramepipeError('TOO_LARGE', message);
  }
  return animation;
}

/** Safari has no `ImageDecoder`, so every browser takes this way and shows the same. */
export const decodeInBrowser: DecodeStill = async (file) => {
  const bitmap = await createImageBitmap(new Blob([file]));
  try {
    const { width, height } = bitmap;
    const canvas = createCanvas2D([width, height], { willReadFrequently: true });
    canvas.drawImage(bitmap, 0, 0);
    return canvas.getImageData(0, 0, width, height).data;
  } finally {
    bitmap.close();
  }
};
