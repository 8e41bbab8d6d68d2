import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * Serves one file on the loopback interface, at `url`. Any other path is a 404. With `breakAt`, connections are
 * dropped at that byte. With `quietAt` they stay open there and send no more, and `quietAt` on the result changes that.
 * Without `sized` no length is stated, and `cap` is the most bytes that a range is answered with.
 */
export async function serveFile(
  bytes,
  { cors = true, ranges = true, breakAt = Infinity, quietAt = Infinity, sized = true, cap = Infinity } = {},
) {
  const served = { requests: 0, quietAt };
  const server = createServer((request, response) => {
    served.requests++;
    if (cors) response.setHeader('Access-Control-Allow-Origin', '*');
    if (cors) response.setHeader('Access-Control-Expose-Headers', '*');
    if (request.url !== '/clip') return response.writeHead(404).end();
    const range = ranges && /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '');
    const [from, to] = range
      ? [Number(range[1]), Math.min(Number(range[2] || Infinity) + 1, Number(range[1]) + cap, bytes.length)]
      : [0, bytes.length];
    if (range && from >= to)
      return response.writeHead(416, { 'Content-Range': `bytes */${bytes.length}` }).end();
    if (range) response.setHeader('Content-Range', `bytes ${from}-${to - 1}/${bytes.length}`);
    response.writeHead(range ? 206 : 200, sized ? { 'Content-Length': to - from } : {});
    if (served.quietAt < to) return response.write(bytes.subarray(from, Math.max(from, served.quietAt)));
    if (breakAt >= to) return response.end(bytes.subarray(from, to));
    response.write(bytes.subarray(from, Math.max(from, breakAt)), () => response.socket?.end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  served.url = `http://127.0.0.1:${server.address().port}/clip`;
  served.close = () => void server.close().closeAllConnections();
  return served;
}
