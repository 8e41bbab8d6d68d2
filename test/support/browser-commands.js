// What browser tests ask Node to do. Bytes travel as base64.
import { exifJpeg } from './exif.js';
import { ffmpeg } from './ffmpeg.js';
import { letterF } from './images.js';

export const commands = {
  ffmpeg: (_, lists, input) => ffmpeg(lists, input && Buffer.from(input, 'base64')).toString('base64'),
  exifLetterF: async (_, orientation) => (await exifJpeg(letterF(8), orientation)).toString('base64'),
};
