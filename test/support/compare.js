function checkSizes(a, b) {
  if (a.width !== b.width || a.height !== b.height) {
    throw new Error(`The image is ${a.width}×${a.height}, not ${b.width}×${b.height}.`);
  }
}

/** The largest difference in any channel, in levels. `expected` is an image, or one colour. */
export function maxDifference(image, expected) {
  const isColor = Array.isArray(expected);
  if (!isColor) checkSizes(image, expected);
  let largest = 0;
  for (let index = 0; index < image.data.length; index++) {
    const wanted = isColor ? (expected[index % 4] ?? 255) : expected.data[index];
    largest = Math.max(largest, Math.abs(image.data[index] - wanted));
  }
  return largest;
}

/** In dB, over red, green and blue. */
export function psnr(image, expected) {
  checkSizes(image, expected);
  let sum = 0;
  for (let index = 0; index < image.data.length; index++) {
    if (index % 4 !== 3) sum += (image.data[index] - expected.data[index]) ** 2;
  }
  return 10 * Math.log10((255 ** 2 * image.data.length * 0.75) / sum);
}

/** The share of the pixels in which some channel is off by more than `levels`. */
export function shareOff(image, expected, levels = 1) {
  checkSizes(image, expected);
  const isOff = (at) =>
    [0, 1, 2, 3].some((channel) => Math.abs(image.data[at + channel] - expected.data[at + channel]) > levels);
  let count = 0;
  for (let at = 0; at < image.data.length; at += 4) count += isOff(at);
  return count / (image.width * image.height);
}

/** In levels, over all four channels. */
export function meanDifference(image, expected) {
  return (
    image.data.reduce((sum, level, at) => sum + Math.abs(level - expected.data[at]), 0) / image.data.length
  );
}

/** The share of `points` that lie within a pixel of one of `others`. */
export function shareNear(points, others) {
  const near = ([x, y]) => others.some((other) => Math.abs(other[0] - x) <= 1 && Math.abs(other[1] - y) <= 1);
  return points.filter(near).length / points.length;
}
