import { Picture } from 'framepipe';
import { jfaVoronoi } from 'framepipe/filters';
import { paint, random } from '../images.js';

const load = (image, source) => Picture.load(image, { context: source.context });

/** Eight rows of eight discs, from small to large. */
export function tileSheet(side = 16) {
  return paint(8 * side, 8 * side, (x, y) => {
    const index = Math.floor(y / side) * 8 + Math.floor(x / side);
    const away = Math.hypot((x % side) + 0.5 - side / 2, (y % side) + 0.5 - side / 2);
    return Array(3).fill(255 * Math.min(1, Math.max(0, away - (side * index) / 100)));
  });
}

/** Scattered pixels whose colours are their own positions, as `voronoiConsumer` reads them. */
export function voronoiSeeds(width, height, share = 0.01) {
  const next = random(5);
  return paint(width, height, (x, y) =>
    next() < share ? [x % 256, y % 256, (x >> 8) + 8 * (y >> 8), 255] : [0, 0, 0, 0],
  );
}

export const spatialSamples = {
  bloom: { threshold: 0.6, grow: false },
  crop: { cropRegion: [0.2, 0.2, 0.6, 0.6] },
  gaussianBlur: { blurRadiusInPixels: 4 },
  gaussianBlurPosition: { blurSize: 2, blurRadius: 0.3 },
  jfaVoronoi: async (source) => ({ inputs: [await load(voronoiSeeds(256, 256), source)] }),
  lanczosResampling: { outputSize: [160, 90] },
  mosaic: async (source) => ({ inputs: [await load(tileSheet(), source)] }),
  pad: { top: 10, right: 20, bottom: 30, left: 20, color: [1, 1, 1] },
  resize: { width: 160 },
  rotate: { angle: 20 },
  transform: { affineTransform: [0.75, 0.27, -0.27, 0.75, 0.1, -0.05] },
  voronoiConsumer: async (source) => ({
    inputs: [source, (await load(voronoiSeeds(256, 256), source)).pipe(jfaVoronoi())],
  }),
};
