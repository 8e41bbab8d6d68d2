import { fileURLToPath } from 'node:url';
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { launchOptions } from '../../scripts/chromium.mjs';
import base, { inBrowser } from '../../vitest.config.mjs';
import { newerFeatures } from '../support/floor.js';

// With `DEVICE`, any browser test runs under that profile. Without it, the main job runs under each.
const { DEVICE } = process.env;
const include = DEVICE
  ? ['test/browser/*.test.ts', 'test/devices/on-a-gpu.test.ts']
  : ['test/devices/main-job.test.ts'];

export default defineConfig({
  ...base,
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    ...base.test,
    provide: { device: DEVICE, newerFeatures: newerFeatures() },
    setupFiles: DEVICE ? ['test/devices/install.js'] : [],
    projects: [inBrowser('chromium', playwright({ launchOptions: launchOptions() }), include)],
  },
});
