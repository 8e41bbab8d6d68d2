import * as library from './library.js';
import { tour } from './tour.js';

onmessage = async ({ data: canvas }) => postMessage(await tour(library, canvas));
