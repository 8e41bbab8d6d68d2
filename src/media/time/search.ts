/** Times this close are the same. WebCodecs rounds to microseconds. */
export const EXACT = 2e-6;

/** Where in ascending `times` the last is that is not after `time`, or else 0. */
export function lastAtOrBefore(times: Float64Array, time: number): number {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (times[middle]! <= time + EXACT) low = middle;
    else high = middle - 1;
  }
  return low;
}
