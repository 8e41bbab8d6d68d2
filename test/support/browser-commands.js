// What browser tests ask Node to do. Bytes travel as base64.
import { exifJpeg } from './exif.js';
import { ffmpeg } from './ffmpeg.js';
import { serveFile } from './file-server.js';
import { letterF } from './images.js';
import { inspectPicture, pictureFile } from './picture-files.js';
import { serveStream } from './stream-servers.js';
import { flvPieces, repeated, streamOf, tagsOf } from './streams.js';

const servers = new Map();

export const commands = {
  async serveFile(_, bytes, options) {
    const served = await serveFile(Buffer.from(bytes, 'base64'), options);
    servers.set(served.url, served);
    return served.url;
  },
  async serveStream(_, { cors = true, h265, ...options }) {
    const pieces = flvPieces(h265 ? repeated('h265-aac.flv', 10) : tagsOf(streamOf(options)));
    const served = await serveStream(async (viewer) => {
      if (!cors) return viewer.response.end('FLV');
      // A page may take any time to get ready, so the stream goes round for as long as it is watched.
      while (!viewer.isGone) await viewer.play(pieces);
    });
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
