import type { Pixels } from '../media/pictures.js';
import type { AlphaVideoOptions } from './alpha-video-options.js';
import { AlphaVideo, type AlphaVideoInfo } from './alpha-video.js';
import { EXCESS, LIT, MAX_EXCESS_SHARE } from './formats/detect.js';
import type { FileInput } from './load.js';
import { optionsOf } from './options.js';
import { sampleFrames } from './sample.js';

/** One thing in a file that will look wrong or start slowly. */
export interface AssetWarning {
  /**
   * - `small-mask`: the mask is smaller than the art, so hard edges may have a dark rim.
   * - `straight-color`: much of the art is brighter than its alpha, so it is probably straight.
   * - `veil`: nothing is wholly clear, which usually means a wrong range.
   * - `no-metadata`: the layout has to be read from pixels, which delays the start.
   */
  readonly kind: 'small-mask' | 'straight-color' | 'veil' | 'no-metadata';
  /** What will be seen, and the remedy. */
  readonly message: string;
}

/** What {@link checkAsset} gives. */
export interface AssetReport {
  readonly info: AlphaVideoInfo;
  readonly warnings: readonly AssetWarning[];
}

/** Alpha up to this level, with nothing clear anywhere, is a mask in the wrong range rather than art. */
const VEIL = 24;

/** Opens a file as `AlphaVideo.open` does, and says what in it will look wrong or start slowly. */
export async function checkAsset(source: FileInput, options: AlphaVideoOptions = {}): Promise<AssetReport> {
  const video = await AlphaVideo.open(source, { ...optionsOf('checkAsset', options), slots: undefined });
  try {
    const { info } = video;
    const { excess, floor } = measure(await sampleFrames(video, options.signal));
    const maskScale = Math.min(info.alphaRect[2] / info.colorRect[2], info.alphaRect[3] / info.colorRect[3]);
    const percent = (share: number): string => `${Math.round(100 * share)}%`;
    const messages: Record<AssetWarning['kind'], string | false> = {
      'small-mask':
        maskScale < 0.9 &&
        `The mask is ${percent(maskScale)} of the art's size, so hard edges may have a dark rim. Export it at full size, or try { choke: 0.3 }.`,
      'straight-color':
        excess > MAX_EXCESS_SHARE &&
        `${percent(excess)} of the art is brighter than its alpha, and will glow. Try { premultiplied: false }.`,
      veil:
        floor > 0 &&
        floor <= VEIL &&
        `The clearest pixel has alpha ${floor} of 255, so the gift veils the page. Fix the file's range, or try { cutoff: ${(floor / 255 + 0.02).toFixed(2)} }.`,
      'no-metadata':
        info.layoutFrom === 'pixels' &&
        `Reading the layout from pixels delays the start. Pass { alphaSide: '${info.alphaSide}', premultiplied: ${info.premultiplied} }.`,
    };
    const warnings = Object.entries(messages).flatMap(([kind, message]) =>
      message ? [{ kind, message }] : [],
    );
    return { info, warnings: warnings as AssetWarning[] };
  } finally {
    video.dispose();
  }
}

/** The share of lit pixels that are brighter than their alpha, and the lowest alpha. */
function measure(frames: readonly Pixels[]): { excess: number; floor: number } {
  let [lit, excess, floor] = [0, 0, 255];
  for (const { data } of frames) {
    for (let at = 0; at < data.length; at += 4) {
      const [brightest, alpha] = [Math.max(data[at]!, data[at + 1]!, data[at + 2]!), data[at + 3]!];
      lit += Number(brightest > LIT);
      excess += Number(brightest > alpha + EXCESS);
      floor = Math.min(floor, alpha);
    }
  }
  return { excess: excess / lit, floor };
}
