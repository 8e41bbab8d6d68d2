import type { Context, Picture } from 'framepipe';
import { painted } from '../paint.js';

const LENS = 'M20 30H185Q190 125 100 128Q22 125 20 30Z';

/** Each is some filled paths in a box of 400 by `height`, and where it sits on a face. */
export const STICKERS = {
  Sunglasses: {
    height: 140,
    paths: [
      ['#301848d8', LENS],
      ['#301848d8', 'M380 30H215Q210 125 300 128Q378 125 380 30Z'],
      ['#111', 'M0 18H400V42H222Q200 34 178 42H0Z'],
      ['#fff4', 'M60 46H84L54 106 42 92ZM255 46H279L249 106 237 92Z'],
    ],
    place: { anchor: 'eyes', width: 1.02, offset: [0, 0.01] },
  },
  Crown: {
    height: 240,
    paths: [
      ['#f4be2c', 'M40 230L8 50 112 130 200 8 288 130 392 50 360 230Q200 196 40 230Z'],
      ['#c88a14', 'M40 230L34 194Q200 160 366 194L360 230Q200 196 40 230Z'],
      ['#d0284a', 'M200 96L224 128 200 160 176 128Z'],
    ],
    place: { anchor: 'forehead', width: 1, offset: [0, -0.4] },
  },
} as const;

export type StickerName = keyof typeof STICKERS;

export function paintSticker(context: Context, name: StickerName): Promise<Picture> {
  const { height, paths } = STICKERS[name];
  return painted(context, 400, height, (pen) => {
    for (const [fillStyle, path] of paths) Object.assign(pen, { fillStyle }).fill(new Path2D(path));
  });
}
