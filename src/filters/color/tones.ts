/** Declares `vec3 overlayTones(vec3 base, vec3 tint)`, the overlay blend of two opaque colours. */
export const OVERLAY_TONES = `vec3 overlayTones(vec3 base, vec3 tint) {
  return base + (2.0 * tint - 1.0) * min(base, 1.0 - base);
}`;

/** Declares `vec3 raise(vec3, vec3)`: `pow`, but defined at zero, which stays zero, and mirrored below it. */
export const RAISE = `vec3 raise(vec3 color, vec3 exponent) {
  return color * pow(max(abs(color), 1e-20), exponent - 1.0);
}`;
