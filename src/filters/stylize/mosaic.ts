import { FramepipeError, show } from '../../base/errors.js';
import { defineFilter, draw } from '../../core/index.js';
import { grow, type Rect } from '../../base/geometry.js';
import { supersampled } from '../geometry/supersample.js';
import { NUDGED_UV } from './cells.js';

const TILE = `vec2 place = ${NUDGED_UV} / cell;
  vec4 color = image(floor(place) * cell);
  float light = dot(color.rgb, vec3(0.299, 0.587, 0.114)) / max(color.a, 1e-4);
  float index = clamp(floor((1.0 - light) * numTiles), 0.0, numTiles - 1.0);
  float row = floor((index + 0.5) / columns);
  vec2 inset = min(0.5 / sheetSize, 0.5 * tile);
  vec2 within = clamp(fract(place) * tile, inset, tile - inset);
  return sheet(vec2(index - row * columns, row) * tile + within) * (colorOn ? color : color.aaaa);`;

/** Rebuilds the image on input 1 from the tiles of the sheet on input 0, which run from light to dark, row by row. */
export const mosaic = defineFilter({
  name: 'mosaic',
  inputCount: 2,
  params: {
    /** A cell, in 0…1 of the image. */
    displayTileSize: { type: 'point', default: [0.025, 0.025] },
    /** A tile, in 0…1 of the sheet. */
    inputTileSize: { type: 'point', default: [0.125, 0.125] },
    /** How many the sheet holds. */
    numTiles: { type: 'integer', default: 64, range: [1, 256], limits: [1, 65536] },
    /** Tints each tile with its cell's colour. */
    colorOn: { type: 'boolean', default: true },
  },
  build({ displayTileSize: cell, inputTileSize: tile, numTiles, colorOn }, [sheet, image]) {
    if (Math.min(...cell, ...tile) < 1e-6) {
      throw new FramepipeError(
        'INVALID_PARAMETER',
        `mosaic's displayTileSize is ${show(cell)} and its inputTileSize ${show(tile)}. Make every side positive.`,
      );
    }
    return draw({
      name: 'mosaic',
      inputs: {
        image: { image, reach: (area: Rect) => grow(area, ...cell) },
        sheet: { image: sheet, reach: Infinity },
      },
      alpha: 'premultiplied',
      opaque: image.content === 'opaque' && sheet.content === 'opaque',
      uniforms: { cell, tile, numTiles, colorOn, columns: Math.max(1, Math.floor(1 / tile[0] + 0.01)) },
      glsl: supersampled(image, TILE),
    });
  },
});
