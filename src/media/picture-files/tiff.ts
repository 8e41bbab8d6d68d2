import { descriptionIn, fitsInJpeg } from './exif.js';
import type { Container, PictureTags } from './tags.js';
import { isTiff, Tiff } from './tiff-directory.js';

const [BITS_PER_SAMPLE, PHOTOMETRIC, SAMPLE_FORMAT, ICC_PROFILE] = [258, 262, 339, 34675];
/** Photometric interpretations: those up to RGB's are grey or RGB. */
const [RGB, CMYK] = [2, 5];
const UNSIGNED = 1;

export const TIFF: Container = {
  recognises: isTiff,

  read(file): PictureTags {
    const tiff = new Tiff(file);
    const { first } = tiff;
    const [bits, photometric = RGB, format = UNSIGNED] = [BITS_PER_SAMPLE, PHOTOMETRIC, SAMPLE_FORMAT].map(
      (tag) => tiff.numberIn(first.get(tag)),
    );
    const description = descriptionIn(tiff, true);
    return {
      deep: bits === 16 && photometric <= RGB && format === UNSIGNED,
      cmyk: photometric === CMYK,
      icc: first.get(ICC_PROFILE)?.bytes,
      exif: fitsInJpeg(description) ? tiff.write(description) : undefined,
    };
  },
};
