import { readFileSync } from 'node:fs';
import type { Plugin } from 'vitepress';
import { serveModels } from '../../scripts/serve-models.mjs';

const FILES = [
  'tasks-vision/vision_bundle.js',
  'tasks-vision/wasm/vision_wasm_internal.js',
  'tasks-vision/wasm/vision_wasm_internal.wasm',
  'selfie_segmentation/selfie_segmentation_landscape.tflite',
  'face_mesh/face_mesh_solution_packed_assets.data',
];

/** Puts the camera demo's runtime and models under `/mediapipe`. Imported as URLs, the scripts would be rewritten as modules. */
export const mediaPipeFiles = (): Plugin[] => [
  serveModels(),
  {
    name: 'mediapipe-files',
    apply: (config, { command }) => command === 'build' && !config.build?.ssr,
    generateBundle() {
      for (const file of FILES) {
        const source = readFileSync(`node_modules/@mediapipe/${file}`);
        this.emitFile({ type: 'asset', fileName: `mediapipe/${file}`, source });
      }
    },
  },
];
