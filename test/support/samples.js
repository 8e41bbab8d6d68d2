import { loadPreset, Picture } from 'framepipe';
import * as filters from 'framepipe/filters';
import { assetsOf, exampleOf, FILTERS } from '../../docs/.vitepress/playground/model/examples.ts';
import { PICTURES, warm } from './sample-inputs.js';

export function factories() {
  return [...FILTERS];
}

/** A filter at the settings of its example, fed by `source`. */
export async function sampleOf(name, source) {
  const { context } = source;
  const preset = exampleOf(name);
  const assets = { input: source };
  for (const asset of assetsOf(preset)) {
    assets[asset] ??=
      asset === 'warm' ? filters.generateTable(warm) : await Picture.load(PICTURES[asset](), { context });
  }
  return loadPreset(preset, { filters, assets, context }).output;
}
