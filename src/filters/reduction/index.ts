export { histogram, type Histogram } from './histogram.js';
