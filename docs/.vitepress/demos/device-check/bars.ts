/** Upright bars of these colours are what every check expects to see. Near-black and near-white show a wrong range. */
export const BARS = [
  [10, 10, 10],
  [128, 128, 128],
  [235, 235, 235],
  [200, 60, 40],
  [60, 200, 60],
  [40, 60, 220],
  [245, 205, 20],
  [230, 170, 140],
] as const;

/** The alpha of each bar, where they are translucent. */
export const ALPHAS = [255, 0, 16, 64, 128, 192, 240, 255] as const;

export type Rgba = readonly [red: number, green: number, blue: number, alpha: number];

export const OPAQUE = BARS.map((color): Rgba => [...color, 255]);
export const TRANSLUCENT = BARS.map((color, bar): Rgba => [...color, ALPHAS[bar]!]);

const LUMA_WEIGHTS = { smpte170m: [0.299, 0.114], bt709: [0.2126, 0.0722] } as const;

export interface Coding {
  readonly matrix: keyof typeof LUMA_WEIGHTS;
  readonly fullRange: boolean;
}

function toYuv([red, green, blue]: readonly number[], { matrix, fullRange }: Coding): number[] {
  const [forRed, forBlue] = LUMA_WEIGHTS[matrix];
  const luma = forRed * red! + (1 - forRed - forBlue) * green! + forBlue * blue!;
  const [black, lumaSpan, chromaSpan] = fullRange ? [0, 1, 1] : [16, 219 / 255, 224 / 255];
  const chroma = (level: number, weight: number): number =>
    128 + (chromaSpan * (level - luma)) / (2 - 2 * weight);
  return [black + lumaSpan * luma, chroma(blue!, forBlue), chroma(red!, forRed)];
}

/** The I420 samples of bars in these colours, in 8-bit levels that are not yet rounded. */
export function planesOf(
  colors: readonly (readonly number[])[],
  [width, height]: readonly [number, number],
  coding: Coding,
): Float32Array {
  const coded = colors.map((color) => toYuv(color, coding));
  const samples = new Float32Array(1.5 * width * height);
  let at = 0;
  for (const plane of [0, 1, 2]) {
    const [columns, rows] = plane ? [width / 2, height / 2] : [width, height];
    const row = Array.from(
      { length: columns },
      (_, x) => coded[Math.floor((x / columns) * colors.length)]![plane]!,
    );
    for (let y = 0; y < rows; y++, at += columns) samples.set(row, at);
  }
  return samples;
}
