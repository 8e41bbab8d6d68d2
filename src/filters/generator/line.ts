/** y = slope·x + intercept, where the frame spans −1…1 and y runs down. With a slope over 9000 it is x = intercept. */
export type Line = readonly [slope: number, intercept: number];

/** The slope that stands for an upright line. */
export const VERTICAL = 100_000;

export function isVertical([slope]: Line): boolean {
  return slope > 9000;
}
