// What browser tests ask Node to do. Bytes travel as base64.
import { exifJpeg } from './exif.js';
import { ffmpeg } from './ffmpeg.js';
import { serveFile } from './file-server.js';
import { letterF } from './images.js';
import { inspectPicture, pictureFile } from './picture-files.js';

const servers = new Map();

export const commands = {
  async serveFile(_, bytes, options) {
    const served = await serveFile(Buffer.from(bytes, 'base64'), options);
    servers.set(served.url, served);
    return served.url;
  },
  stopServing: (_, url) => servers.get(url).close(),
  ffmpeg: (_, lists, input) => ffmpeg(lists, input && Buffer.from(input, 'base64')).toString('base64'),
  screenshot: async ({ page }, clip) => Buffer.from(await page.screenshot({ clip })).toString('base64'),
  click: ({ page }, x, y) => page.mouse.click(x, y),
  pictureFile: async (_, ...wanted) => (await pictureFile(...wanted)).toString('base64'),
  inspectPicture: (_, bytes) => inspectPicture(Buffer.from(bytes, 'base64')),
  exifLetterF: async (_, orientation) => (await exifJpeg(letterF(8), orientation)).toString('base64'),
};
