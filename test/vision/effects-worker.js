import { serveTrackProcessor } from 'framepipe';
import { buildEffects } from './effects.js';

serveTrackProcessor(buildEffects);
