import { serveTrackProcessor } from 'framepipe';
import { blur } from './blur.js';

serveTrackProcessor(blur);
