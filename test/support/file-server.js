import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * Serves one file on the loopback interface, at `url`. Any other path is a 404. With `breakAt`, connections are
 * dropped at that byte.
 */
export async function serveFile(bytes, { cors = true, ranges = true, breakAt = Infinity } = {}) {
  const served = { requests: 0 };
  const server = createServer((request, response) => {
    served.requests++;
    if (cors) response.setHeader('Access-Control-Allow-Origin', '*');
    if (cors) response.setHeader('Access-Control-Expose-Headers', '*');
    if (request.url !== '/clip') return response.writeHead(404).end();
    const range = ranges && /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '');
    const [from, to] = range
      ? [Number(range[1]), Math.min(Number(range[2] || Infinity) + 1, bytes.length)]
      : [0, bytes.length];
    if (range && from >= to)
      return response.writeHead(416, { 'Content-Range': `bytes */${bytes.length}` }).end();
    if (range) response.setHeader('Content-Range', `bytes ${from}-${to - 1}/${bytes.length}`);
    response.writeHead(range ? 206 : 200, { 'Content-Length': to - from });
    if (breakAt >= to) return response.end(bytes.subarray(from, to));
    response.write(bytes.subarray(from, Math.max(from, breakAt)), () => response.socket?.end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  served.url = `http://127.0.0.1:${server.address().port}/clip`;
  served.close = () => void server.close().closeAllConnections();
  return served;
}
