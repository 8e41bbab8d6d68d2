import * as filters from 'framepipe/filters';
import { colorSamples } from './samples/color.js';
import { featureSamples } from './samples/feature.js';
import { spatialSamples } from './samples/spatial.js';

/**
 * Settings at which a filter visibly does its job, where its defaults do not. Each is its parameters, or a
 * function of the source that gives `{ params, inputs }`. Inputs that it leaves out are the source.
 */
const SAMPLES = { ...colorSamples, ...featureSamples, ...spatialSamples };

export function factories() {
  return Object.entries(filters).filter(([, factory]) => factory.definition);
}

/** A filter at its sample settings, fed by `source`. */
export async function sampleOf(name, source) {
  const sample = SAMPLES[name];
  const { params, inputs = [] } = typeof sample === 'function' ? await sample(source) : { params: sample };
  const filter = filters[name]({ ...params, context: source.context });
  filter.inputs.forEach((_, index) => (inputs[index] ?? source).pipe(filter, index));
  return filter;
}
