import { chromium } from 'playwright';
import { createServer } from 'vite';
import { alias } from '../scripts/aliases.mjs';
import { launchOptions } from '../scripts/chromium.mjs';

/** Serves bench/page.js. */
export async function serve() {
  const server = await createServer({
    configFile: false,
    root: import.meta.dirname,
    cacheDir: '../.cache/bench',
    logLevel: 'error',
    resolve: { alias },
    server: {
      host: '127.0.0.1',
      hmr: false,
      // Isolation gives the page a finer clock.
      headers: {
        'Cross-Origin-Opener-Policy': 'same-origin',
        'Cross-Origin-Embedder-Policy': 'require-corp',
      },
      fs: { allow: ['..'] },
    },
  });
  return server.listen();
}

/** Opens it in Chromium. `call` runs one of its functions. */
export async function openBrowser(renderer, filters) {
  const server = await serve();
  const browser = await chromium.launch(launchOptions(renderer));

  /** Each call gets a fresh page, so that no job inherits another's contexts. */
  async function call(name, ...args) {
    const page = await browser.newPage();
    page.on('pageerror', (error) => console.error(error));
    await page.goto(`${server.resolvedUrls.local[0]}?${new URLSearchParams({ filters })}`);
    await page.waitForFunction(() => window.bench);
    return page
      .evaluate(([name, args]) => window.bench[name](...args), [name, args])
      .finally(() => page.close());
  }

  const { renderer: driver, jobs } = await call('describe');
  return {
    call,
    jobs,
    description: `Chromium ${browser.version()} on ${driver}`,
    isSoftware: /SwiftShader|llvmpipe|Software|Basic Render/i.test(driver),
    close: () => browser.close().then(() => server.close()),
  };
}
