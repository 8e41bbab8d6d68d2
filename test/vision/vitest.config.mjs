import { fileURLToPath } from 'node:url';
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { launchOptions } from '../../scripts/chromium.mjs';
import { engineProvider } from '../../scripts/engines/provider.mjs';
import { serveModels } from '../../scripts/serve-models.mjs';
import base, { inBrowser } from '../../vitest.config.mjs';

const { ENGINE, RENDERER } = process.env;
const provider = ENGINE ? engineProvider() : playwright({ launchOptions: launchOptions(RENDERER) });

export default defineConfig({
  ...base,
  root: fileURLToPath(new URL('../..', import.meta.url)),
  cacheDir: '.cache/vision-tests',
  plugins: [serveModels()],
  optimizeDeps: {
    include: [...base.optimizeDeps.include, '@livekit/track-processors', 'livekit-client', 'twilio-video'],
  },
  test: { ...base.test, projects: [inBrowser(ENGINE ?? 'chromium', provider, ['test/vision/**/*.test.ts'])] },
});
