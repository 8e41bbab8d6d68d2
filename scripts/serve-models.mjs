import { createReadStream, existsSync } from 'node:fs';
import { extname, join } from 'node:path';

const FOLDERS = {
  '/mediapipe': 'node_modules/@mediapipe',
  '/portraits': '.cache/portraits',
  // LiveKit's processor needs the binary of its own, older MediaPipe.
  '/livekit-wasm': 'node_modules/@livekit/track-processors/node_modules/@mediapipe/tasks-vision/wasm',
  '/twilio': 'bench/node_modules/@twilio/video-processors/dist/build',
};
const TYPES = { '.js': 'text/javascript', '.wasm': 'application/wasm' };

/** A Vite plug-in that serves runtimes, models and portraits untouched, as a site's static folder would. */
export function serveModels() {
  return {
    name: 'serve-models',
    configureServer({ middlewares }) {
      for (const [route, folder] of Object.entries(FOLDERS)) {
        middlewares.use(route, (request, response) => {
          const file = join(folder, new URL(request.url, 'file:').pathname);
          if (!extname(file) || !existsSync(file)) return response.writeHead(404).end();
          response.setHeader('Content-Type', TYPES[extname(file)] ?? 'application/octet-stream');
          createReadStream(file).pipe(response);
        });
      }
    },
  };
}
