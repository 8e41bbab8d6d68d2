import sharp from 'sharp';
import { mirror, turnClockwise } from './images.js';

/** For each EXIF value: whether the stored image is mirrored, and how far it is then turned clockwise. */
const STORED_AS = {
  1: [0, 0],
  2: [1, 0],
  3: [0, 180],
  4: [1, 180],
  5: [1, 270],
  6: [0, 270],
  7: [1, 90],
  8: [0, 90],
};

/** A JPEG that shows `upright` to a reader that honours its orientation tag. */
export function exifJpeg(upright, orientation) {
  const [mirrored, degrees] = STORED_AS[orientation];
  const { width, height, data } = turnClockwise(mirrored ? mirror(upright) : upright, degrees);
  return sharp(data, { raw: { width, height, channels: 4 } })
    .withMetadata({ orientation })
    .jpeg({ quality: 100, chromaSubsampling: '4:4:4' })
    .toBuffer();
}
