import { basename, join } from 'node:path';
import { createServer } from 'vite';
import { alias } from '../scripts/aliases.mjs';

/** Serves the page in `folder` of bench/ from the source, and `files` at /files/, with ranges as a CDN has. */
export async function serve({ folder = '', files = {}, headers, plugins = [] }) {
  const root = join(import.meta.dirname, folder);
  const project = join(import.meta.dirname, '..');
  const sendFile = (request, response) => {
    const file = files[new URL(request.url, 'http://127.0.0.1').pathname.slice(1)];
    if (!file) return response.writeHead(404).end();
    const [, first, last] = /bytes=(\d+)-(\d*)/.exec(request.headers.range ?? '') ?? [];
    const [start, end] = [Number(first ?? 0), Number(last || file.length - 1)];
    response.writeHead(first ? 206 : 200, {
      'Content-Type': 'video/mp4',
      'Content-Length': end + 1 - start,
      'Accept-Ranges': 'bytes',
      ...(first && { 'Content-Range': `bytes ${start}-${end}/${file.length}` }),
    });
    response.end(file.subarray(start, end + 1));
  };
  const server = await createServer({
    configFile: false,
    root,
    cacheDir: join(project, '.cache', `bench-${basename(root)}`),
    logLevel: 'error',
    resolve: { alias },
    plugins: [
      ...plugins,
      { name: 'files', configureServer: ({ middlewares }) => void middlewares.use('/files', sendFile) },
    ],
    server: { host: '127.0.0.1', hmr: false, watch: null, headers, fs: { allow: [project] } },
  });
  await server.listen();
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
