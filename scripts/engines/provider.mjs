import { defineBrowserProvider } from '@vitest/browser';
import { launch } from './index.mjs';

/** Lets vitest run browser tests in an engine that Playwright cannot drive as Debian builds it. */
export function engineProvider() {
  return defineBrowserProvider({
    name: 'engines',
    supportedBrowser: ['firefox', 'webkit'],
    providerFactory({ config }) {
      let browser;
      return {
        name: 'engines',
        supportsParallelism: false,
        getCommandsContext: () => ({ page: browser.page }),
        async openPage(_, url) {
          browser ??= await launch(config.browser.name, config.browser.viewport);
          await browser.page.goto(url);
        },
        close: () => browser?.close(),
      };
    },
  });
}
