import { FramepipeError, show } from '../base/errors.js';
import { liesWithin, wholeRect, type Rect, type Size } from '../base/geometry.js';
import { halves } from '../filters/alpha/alpha-mask.js';
import type { Movie } from '../sources/movie.js';
import type { FileSettings } from './alpha-video-options.js';
import { detectHalves, type AlphaSide, type Halves } from './formats/detect.js';
import { layoutOf } from './formats/layout.js';
import { NO_SLOTS, type AlphaFormat, type SlotTable } from './formats/metadata.js';
import type { Located } from './locate.js';
import { sampleFrames } from './sample.js';

/** How a file is packed, and how that is known. */
export interface Packing {
  readonly format: AlphaFormat;
  readonly layoutFrom: 'options' | 'metadata' | 'pixels';
  /** In the frame's pixels. */
  readonly colorRect: Rect;
  readonly alphaRect: Rect;
  /** Set when the frame is simply split in two. */
  readonly alphaSide?: AlphaSide;
  readonly premultiplied: boolean;
}

type Found = Packing & { readonly table: SlotTable };

const PRESETS = {
  alphaplayer: { alphaSide: 'left', premultiplied: true },
  stacked: { alphaSide: 'bottom', premultiplied: false },
} as const;

/** A cached file comes back as the same bytes, and is not looked at again. */
const detected = new WeakMap<object, Halves>();

/** The caller's layout wins, then metadata. Only without both are pixels read. */
export async function identify(
  movie: Movie,
  { name, bytes, metadata }: Located,
  settings: FileSettings,
  signal: AbortSignal | undefined,
): Promise<Found> {
  const frame: Size = [movie.width, movie.height];
  const split = (format: AlphaFormat, layoutFrom: Found['layoutFrom'], found: Halves): Found => {
    const [colorRect, alphaRect] = halves(found.alphaSide, frame);
    return { format, layoutFrom, colorRect, alphaRect, ...found, table: NO_SLOTS };
  };
  const { alphaSide, format } = settings;
  const whole = format === 'movie' ? wholeRect(frame) : undefined;
  const { colorRect = whole, alphaRect = whole } = settings;
  const premultiplied = format !== 'stacked';
  if (colorRect && alphaRect) {
    for (const [key, rect] of Object.entries({ colorRect, alphaRect })) checkRect(key, rect, frame, name);
    return {
      format: format ?? 'plain',
      layoutFrom: 'options',
      colorRect,
      alphaRect,
      premultiplied,
      table: NO_SLOTS,
    };
  }
  if (alphaSide) return split(format ?? 'plain', 'options', { alphaSide, premultiplied });
  if (format && format !== 'movie') return split(format, 'options', PRESETS[format]);
  if (metadata?.format === 'alphaplayer') return split('alphaplayer', 'metadata', PRESETS.alphaplayer);
  if (metadata)
    return {
      format: metadata.format,
      layoutFrom: 'metadata',
      premultiplied,
      ...(metadata.alphaSide && { alphaSide: metadata.alphaSide }),
      ...layoutOf(metadata, frame, name),
    };

  const found = detected.get(bytes) ?? detectHalves(await sampleFrames(movie, signal));
  if (!found) {
    throw new FramepipeError(
      'LAYOUT_UNKNOWN',
      `There is no metadata in ${name}, and its pixels do not show which half is the alpha. Pass alphaSide, or colorRect and alphaRect, or { format: 'movie' } if it is an ordinary movie.`,
    );
  }
  detected.set(bytes, found);
  return split(found.alphaSide === 'bottom' && !found.premultiplied ? 'stacked' : 'plain', 'pixels', found);
}

function checkRect(key: string, rect: Rect, frame: Size, name: string): void {
  if (liesWithin(rect, frame)) return;
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `${key} is ${show(rect)}. It must lie inside the ${frame.join('×')} frame of ${name}.`,
  );
}
