import { readFileSync } from 'node:fs';
import type { Plugin } from 'vitepress';

/** VitePress has Vite 5, which lacks two things that the H.265 decoder's source relies on. */
export const h265Source = (): Plugin => ({
  name: 'h265-source',
  enforce: 'pre',
  load: (id) =>
    id.endsWith('.wasm?url&inline')
      ? `export default 'data:application/wasm;base64,${readFileSync(id.split('?')[0]!, 'base64')}';`
      : null,
  transform: (code, id) =>
    id.endsWith('/h265/decoder-worker.ts') ? code.replace(/(URL\('[^']*worker)\.js'/g, "$1.ts'") : null,
});
