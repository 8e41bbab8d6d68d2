/** GLSL for whether red peaks here. It is strict on one side only, so that of two equal neighbours one wins. */
export const IS_PEAK = `(here.r > max(max(upLeft.r, left.r), max(downLeft.r, up.r)) &&
  here.r >= max(max(upRight.r, right.r), max(downRight.r, down.r)))`;
