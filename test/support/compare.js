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
