import { createServer } from 'vite';
import { alias } from './aliases.mjs';

/** The library straight from `src`, for scripts that run in Node with no build. */
export async function loadSource() {
  const { ssrLoadModule: load } = await createServer({
    configFile: false,
    resolve: { alias },
    optimizeDeps: { noDiscovery: true },
    server: { middlewareMode: true, watch: null, ws: false },
  });
  return {
    ...(await load('framepipe')),
    ...(await load('framepipe/node')),
    filters: await load('framepipe/filters'),
    load,
  };
}
