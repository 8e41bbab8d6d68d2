/** Declares `vec3 overlayTones(vec3 base, vec3 tint)`, the overlay blend of two opaque colours. */
export const OVERLAY_TONES = `vec3 overlayTones(vec3 base, vec3 tint) {
  return base + (2.0 * tint - 1.0) * min(base, 1.0 - base);
}`;
