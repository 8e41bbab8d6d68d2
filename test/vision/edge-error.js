export const KEY = [0, 255, 0, 255];

/** The mask that must have been used, if `output` is `input` over a backdrop of the key colour. */
export function maskBetween(input, output) {
  const mask = new Float32Array(input.length / 4);
  for (let at = 0; at < mask.length; at++) {
    let [along, length] = [0, 0];
    for (let channel = 0; channel < 3; channel++) {
      const own = input[4 * at + channel] - KEY[channel];
      along += own * (output[4 * at + channel] - KEY[channel]);
      length += own * own;
    }
    mask[at] = Math.min(Math.max(along / length, 0), 1);
  }
  return mask;
}

/**
 * In pixels: the area by which a mask is wrong, over the length of the true edge. `shown` is the part of that which
 * is room taken for person.
 */
export function edgeError(mask, truth, width) {
  let [shown, lost, length] = [0, 0, 0];
  for (let at = 0; at < truth.length - width - 1; at++) {
    shown += Math.max(mask[at] - truth[at], 0);
    lost += Math.max(truth[at] - mask[at], 0);
    length += Math.hypot(truth[at + 1] - truth[at], truth[at + width] - truth[at]);
  }
  return { error: (shown + lost) / length, shown: shown / length };
}
