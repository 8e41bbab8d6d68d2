import { launchFirefox } from './firefox.mjs';
import { createSandbox } from './sandbox.mjs';
import { launchWebKit } from './webkit.mjs';

const LAUNCHERS = { firefox: launchFirefox, webkit: launchWebKit };

/** Starts `firefox` or `webkit`, and gives `{ page, close }`. Set `BROWSER_LOG` to see what it prints. */
export async function launch(engine, viewport = { width: 1280, height: 720 }) {
  const sandbox = await createSandbox();
  try {
    return { page: await LAUNCHERS[engine](sandbox, viewport), close: sandbox.close };
  } catch (error) {
    sandbox.close();
    throw error;
  }
}
