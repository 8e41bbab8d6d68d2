// Each profile makes Chromium behave as the browsers' sources say that a kind of device does. None was seen on one.
import { android } from './android.js';
import { apple } from './apple.js';
import { fewDecoders } from './few-decoders.js';
import { gpu } from './gpu.js';
import { oldBrowser } from './old-browser.js';

export const PROFILES = { gpu, apple, android, 'few-decoders': fewDecoders, 2022: oldBrowser };
