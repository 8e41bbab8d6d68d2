/** The value that `share` of the others lie under. */
export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * share)];
}

export const median = (values) => percentile(values, 0.5);

/** A contender's times, as the tables show them. */
export const summaryOf = (times) => ({ median: median(times), p95: percentile(times, 0.95) });
