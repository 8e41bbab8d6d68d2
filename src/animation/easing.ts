// CSS's easing functions, from their text.
import bezier from 'bezier-easing';

/** From progress in time to progress in value, both from 0 to 1. The result may overshoot. */
export type Easing = (progress: number) => number;

const KEYWORDS = new Map([
  ['linear', 'linear(0, 1)'],
  ['ease', 'cubic-bezier(0.25, 0.1, 0.25, 1)'],
  ['ease-in', 'cubic-bezier(0.42, 0, 1, 1)'],
  ['ease-out', 'cubic-bezier(0, 0, 0.58, 1)'],
  ['ease-in-out', 'cubic-bezier(0.42, 0, 0.58, 1)'],
  ['step-start', 'steps(1, start)'],
  ['step-end', 'steps(1, end)'],
]);

export const EASING_NAMES = [...KEYWORDS.keys(), 'cubic-bezier(…)', 'steps(…)', 'linear(…)'].join(', ');

/** Whether each of `steps`' positions jumps at the start, and at the end. */
const JUMPS = new Map([
  ['start', [1, 0]],
  ['end', [0, 1]],
  ['jump-start', [1, 0]],
  ['jump-end', [0, 1]],
  ['jump-both', [1, 1]],
  ['jump-none', [0, 0]],
]);

/** So that a frame whose time is rounded to a microsecond is not a step behind. */
const STEP_TOLERANCE = 1e-4;

/** Nothing if CSS would not take the text. */
export function parseEasing(text: string): Easing | undefined {
  const written = text.trim().toLowerCase();
  const [, name, list = ''] = /^([a-z-]+)\((.*)\)$/s.exec(KEYWORDS.get(written) ?? written) ?? [];
  const parts = list.split(',').map((part) => part.trim());
  if (parts.includes('')) return;
  if (name === 'cubic-bezier') return cubicBezier(parts.map(Number));
  if (name === 'steps') return steps(parts);
  if (name === 'linear') return piecewiseLinear(parts);
}

function cubicBezier(numbers: number[]): Easing | undefined {
  const [x1, y1, x2, y2] = numbers as [number, number, number, number];
  const isValid = numbers.length === 4 && numbers.every(Number.isFinite);
  return isValid && [x1, x2].every((x) => x >= 0 && x <= 1) ? bezier(x1, y1, x2, y2) : undefined;
}

function steps([text, position = 'end', ...rest]: string[]): Easing | undefined {
  const count = Number(text);
  const [atStart = NaN, atEnd = NaN] = JUMPS.get(position) ?? [];
  const jumps = count - 1 + atStart + atEnd;
  if (rest.length || !Number.isInteger(count) || count < 1 || !(jumps > 0)) return;
  return (progress) => Math.min(1, (Math.floor(progress * count + STEP_TOLERANCE) + atStart) / jumps);
}

function piecewiseLinear(stops: string[]): Easing | undefined {
  const inputs: (number | undefined)[] = [];
  const outputs: number[] = [];
  let largest = -Infinity;
  for (const [index, stop] of stops.entries()) {
    const words = stop.split(/\s+/);
    const values = words.filter((word) => !word.endsWith('%')).map(Number);
    const places = words.filter((word) => word.endsWith('%')).map((word) => parseFloat(word) / 100);
    if (values.length !== 1 || places.length > 2 || ![...values, ...places].every(Number.isFinite)) return;
    const implied = index === 0 ? 0 : index === stops.length - 1 ? 1 : undefined;
    for (const place of places.length ? places : [implied]) {
      inputs.push(place === undefined ? place : (largest = Math.max(largest, place)));
      outputs.push(values[0]!);
    }
  }
  if (stops.length < 2) return;
  const places = spreadEvenly(inputs);
  return (progress) => {
    let index = 0;
    while (index < places.length - 2 && places[index + 1]! <= progress) index++;
    const [from, to] = [places[index]!, places[index + 1]!];
    const share = to > from ? (progress - from) / (to - from) : 1;
    return outputs[index]! + (outputs[index + 1]! - outputs[index]!) * share;
  };
}

/** Fills each gap from its neighbours. The first and the last are known. */
function spreadEvenly(places: readonly (number | undefined)[]): number[] {
  const filled: number[] = [];
  places.forEach((place, index) => {
    if (place === undefined) return;
    const [before, gaps] = [filled.at(-1) ?? place, index - filled.length + 1];
    for (let gap = 1; gap < gaps; gap++) filled.push(before + ((place - before) * gap) / gaps);
    filled.push(place);
  });
  return filled;
}
