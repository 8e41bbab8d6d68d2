import type { KeyframeValue } from '../base/keyframes.js';
import type { ParamSpec } from '../base/params.js';

/** The kinds of parameter that have values between any two. */
export const ANIMATABLE: readonly ParamSpec['type'][] = [
  'number',
  'integer',
  'point',
  'color',
  'rect',
  'vector',
];

/** An easing that overshoots may not turn a rectangle inside out. */
const THINNEST = 1e-6;

/** `share` may lie outside 0…1, and the result still suits the parameter. */
export function interpolate(
  from: KeyframeValue,
  to: KeyframeValue,
  share: number,
  spec: ParamSpec,
): KeyframeValue {
  const mix = (a: number, b: number): number => a + (b - a) * share;
  if (typeof from === 'number') {
    const [min, max] = ('limits' in spec && spec.limits) || [-Infinity, Infinity];
    const value = Math.min(Math.max(mix(from, to as number), min), max);
    return spec.type === 'integer' ? Math.round(value) : value;
  }
  const ends = to as readonly number[];
  if (spec.type === 'color') return mixColors(from, ends, mix);
  const least = (index: number): number => (spec.type === 'rect' && index > 1 ? THINNEST : -Infinity);
  return from.map((start, index) => Math.max(mix(start, ends[index]!), least(index)));
}

/** Premultiplied, as in CSS, so that a colour does not darken on its way to transparent black. */
function mixColors(
  from: readonly number[],
  to: readonly number[],
  mix: (a: number, b: number) => number,
): number[] {
  const [fromAlpha, toAlpha] = [from[3] ?? 1, to[3] ?? 1];
  const alpha = mix(fromAlpha, toAlpha);
  const color = [0, 1, 2].map((channel) => {
    const [a, b] = [from[channel]!, to[channel]!];
    const value = alpha > 0 ? mix(a * fromAlpha, b * toAlpha) / alpha : mix(a, b);
    return Math.min(Math.max(value, Math.min(0, a, b)), Math.max(1, a, b));
  });
  return from.length + to.length > 6 ? [...color, Math.min(Math.max(alpha, 0), 1)] : color;
}
