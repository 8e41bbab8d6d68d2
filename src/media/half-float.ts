/** The bits of the half float that is nearest to `value`, which is from 0 to 65,504. */
export function toHalf(value: number): number {
  const exponent = Math.max(Math.floor(Math.log2(value)), -14);
  return (exponent + 14) * 1024 + Math.round((value / 2 ** exponent) * 1024);
}
