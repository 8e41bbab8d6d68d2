// The points of MediaPipe's face mesh, by their numbers. Left and right are those of an upright face's picture.
export const LANDMARK_COUNT = 468;

/** Two landmarks, which stand for the point halfway between them. */
export type Midpoint = readonly [number, number];

export const SIDES: Midpoint = [234, 454];
export const ENDS: Midpoint = [10, 152];
export const NOSE_TIP = 1;
export const LEFT_EYE: Midpoint = [33, 133];
export const RIGHT_EYE: Midpoint = [263, 362];
export const LEFT_CHEEK: Midpoint = [50, 187];
export const RIGHT_CHEEK: Midpoint = [280, 411];

/** Points that a fringe, a beard and spectacles mostly leave bare. */
export const BARE_SKIN = [5, 50, 101, 280, 330];

/** Clockwise from the top of the forehead. The chin is halfway. */
export const OUTLINE = [
  10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377, 152, 148, 176, 149,
  150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109,
];

/** Rings that lie just outside the lashes. */
export const ROUND_LEFT_EYE = [130, 25, 110, 24, 23, 22, 26, 112, 243, 190, 56, 28, 27, 29, 30, 247];
export const ROUND_RIGHT_EYE = [
  359, 255, 339, 254, 253, 252, 256, 341, 463, 414, 286, 258, 257, 259, 260, 467,
];

/** The two long edges of a feature, point for point. */
export type Edges = readonly [readonly number[], readonly number[]];

export const LEFT_BROW: Edges = [
  [70, 63, 105, 66, 107],
  [46, 53, 52, 65, 55],
];
export const RIGHT_BROW: Edges = [
  [300, 293, 334, 296, 336],
  [276, 283, 282, 295, 285],
];

/** The outer edge comes first. */
export const UPPER_LIP: Edges = [
  [61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291],
  [78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308],
];
export const LOWER_LIP: Edges = [
  [61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291],
  [78, 95, 88, 178, 87, 14, 317, 402, 318, 324, 308],
];
