import type { Rect } from '../../base/geometry.js';
import type { Arrangement } from './arrange.js';
import type { PackedSlot } from './options.js';

/** Where each slot lies on one frame, if it is there. */
export type Places = readonly (Rect | undefined)[];

/** Every field is written, and every number is whole, since Tencent's Android player refuses anything less. */
export function vapJson(
  { frameSize, colorRect, alphaRect, masks }: Arrangement,
  frameRate: number,
  slots: readonly PackedSlot[],
  frames: readonly Places[],
): object {
  const info = {
    v: 2,
    f: frames.length,
    w: colorRect[2],
    h: colorRect[3],
    fps: frameRate,
    videoW: frameSize[0],
    videoH: frameSize[1],
    aFrame: alphaRect,
    rgbFrame: colorRect,
    isVapx: Number(slots.length > 0),
    orien: 0,
  };
  if (!slots.length) return { info };

  const src = slots.map(({ name, type, size: [w, h], fit, color = '#000000', bold }, index) => ({
    srcId: String(index),
    srcTag: /^\[.*\]$/s.test(name) ? name : `[${name}]`,
    w,
    h,
    fitType: fit === 'reveal' ? 'centerFull' : 'fitXY',
    ...(type === 'text'
      ? { srcType: 'txt', loadType: 'local', color, style: bold ? 'b' : '' }
      : { srcType: 'img', loadType: 'net' }),
  }));
  const frame = frames.map((places, i) => ({
    i,
    obj: places.flatMap((at, z) => (at ? [{ srcId: String(z), z, frame: at, mFrame: masks[z], mt: 0 }] : [])),
  }));
  return { info, src, frame: frame.filter(({ obj }) => obj.length) };
}
