/** GLSL for each channel's byte: a bit for each neighbour that is no darker, anticlockwise from the upper right. */
export const BINARY_PATTERN = `((step(here, upRight) + 2.0 * step(here, up) + 4.0 * step(here, upLeft) +
  8.0 * step(here, left) + 16.0 * step(here, downLeft) + 32.0 * step(here, down) +
  64.0 * step(here, downRight) + 128.0 * step(here, right)) / 255.0)`;
