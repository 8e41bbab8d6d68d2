/**
 * LUTs and curves
 *
 * Grades from tables: `.cube` and `.acv` files, Hald images, tiles, or a function of your own.
 */

export { look } from './look.js';
export { lookup } from './lookup.js';
export { lut } from './lut.js';
export { toneCurve } from './tone-curve.js';
export { generateTable, type ColorTable } from './color-table.js';
export type { Rgb } from './grade.js';
export type { TableLayout } from './layout.js';
export { parseAcv, type ToneCurves } from './parse-acv.js';
export { parseCube } from './parse-cube.js';
export { splineThrough } from './spline.js';
export { tableFromImage } from './table-from-image.js';
