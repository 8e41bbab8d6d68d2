// Runs before each test file under `DEVICE`.
import { inject } from 'vitest';
import { PROFILES } from './profiles/index.js';

/** The tests themselves cannot do without these. The main job runs in a frame that lacks them too. */
const NEEDED = /^(Uint8Array\.(from|to)Base64|Promise\.withResolvers|Symbol\.|Error\.)/;

PROFILES[inject('device')](inject('newerFeatures').filter((feature) => !NEEDED.test(feature.join('.'))));
