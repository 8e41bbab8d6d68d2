import { FramepipeError, show } from '../../base/errors.js';
import { convertSpace, unconverted } from '../../color/convert.js';
import { defineFilter, draw, type ReadOptions } from '../../core/index.js';
import { liesWithin, scaleSize, sizeOf, toUv, type Rect, type Size } from '../../base/geometry.js';

// Lossy coding leaves flat masks a few levels off, so both ends are steeper. Twice the cut-off in, values are untouched.
const ALPHA = `float choked = mask.r * ramp.x + ramp.y, doubled = choked + choked;
  float alpha = clamp(max(min(choked, doubled - ramp.z), doubled - ramp.w), 0.0, 1.0);`;

// Where both colour and alpha are next to nothing, the colour is noise rather than glow.
const PREMULTIPLIED = `${ALPHA}
  float level = max(max(color.r, color.g), max(color.b, mask.r));
  return vec4(color.rgb * clamp(level * perCutoff - 1.0, 0.0, 1.0), alpha);`;

const STRAIGHT = `${ALPHA}
  return vec4(color.rgb, 1.0) * alpha;`;

/**
 * Unpacks a transparent video: colour from one part of the frame, and alpha from the red of another.
 *
 * Neither part bleeds into the other at any scale. `AlphaVideo` finds the layout in a file by itself.
 */
export const alphaMask = defineFilter({
  name: 'alphaMask',
  params: {
    /** Which half holds the alpha. */
    alphaSide: { type: 'choice', options: ['left', 'right', 'top', 'bottom'], default: 'left' },
    /** Where the colour is, in pixels. Give both rects in place of `alphaSide`. */
    colorRect: { type: 'rect', default: undefined },
    /** Where the alpha is, in pixels. */
    alphaRect: { type: 'rect', default: undefined },
    /** Whether the colour was stored multiplied by alpha, as it is in nearly all gifts. */
    premultiplied: { type: 'boolean', default: true },
    /** Alpha within this of 0 or 1 becomes exactly that, which clears the veil that lossy coding leaves. */
    cutoff: { type: 'number', default: 2 / 255, range: [0, 0.1], limits: [0, 0.25] },
    /** Alpha up to this becomes 0, and the rest is stretched. It trims the dark rim that a small mask leaves. */
    choke: { type: 'number', default: 0, range: [0, 0.6], limits: [0, 0.9] },
  },
  build({ alphaSide, colorRect, alphaRect, premultiplied, cutoff, choke }, [packed], { colorSpace }) {
    const image = unconverted(packed);
    const frame = image.fullSize;
    const [color, mask] =
      colorRect || alphaRect
        ? [checked('colorRect', colorRect, frame), checked('alphaRect', alphaRect, frame)]
        : halves(alphaSide, frame);
    const part = (rect: Rect): ReadOptions => ({ image, window: toUv(rect, frame), edge: 'packed' });
    const unpacked = draw({
      name: 'alphaMask',
      fullSize: scaleSize(sizeOf(color), 1),
      inputs: { color: part(color), mask: part(mask) },
      alpha: 'premultiplied',
      // Interpolating straight colour would let what hides under zero alpha bleed out.
      rescaling: premultiplied ? 'always' : 'never',
      uniforms: {
        ramp: [1 / (1 - choke), -choke / (1 - choke), 2 * cutoff, 1 - 2 * cutoff],
        perCutoff: 1 / Math.max(cutoff, 1e-6),
      },
      glsl: premultiplied ? PREMULTIPLIED : STRAIGHT,
    });
    return image === packed ? unpacked : convertSpace(unpacked, 'srgb', colorSpace);
  },
});

/** The colour rect and the alpha rect of a frame that is split in two. */
export function halves(alphaSide: string, [width, height]: Size): [color: Rect, mask: Rect] {
  const beside = alphaSide === 'left' || alphaSide === 'right';
  const first: Rect = beside ? [0, 0, width / 2, height] : [0, 0, width, height / 2];
  const second: Rect = beside ? [width / 2, 0, width / 2, height] : [0, height / 2, width, height / 2];
  return alphaSide === 'left' || alphaSide === 'top' ? [second, first] : [first, second];
}

function checked(name: string, rect: Rect | undefined, frame: Size): Rect {
  if (rect && liesWithin(rect, frame)) return rect;
  throw new FramepipeError(
    'INVALID_PARAMETER',
    `alphaMask's ${name} is ${show(rect)}. Give both rects, inside the ${frame.join('×')} frame, or neither.`,
  );
}
