import { createRequire } from 'node:module';
import type * as NapiCanvas from '@napi-rs/canvas';
import type { AnyCanvas2D } from '../base/canvas.js';
import type { TextPlatform } from '../media/text-platform.js';
import { optionalNow } from './optional.js';

let platform: TextPlatform | undefined;

/** It is loaded with `require`, so that text has its size as soon as it is made, as in a browser. */
export function textPlatform(): TextPlatform {
  const load = (): unknown => createRequire(import.meta.url)('@napi-rs/canvas');
  return (platform ??= platformOn(optionalNow('@napi-rs/canvas', 'Drawing text', load) as typeof NapiCanvas));
}

function platformOn({ createCanvas, GlobalFonts }: typeof NapiCanvas): TextPlatform {
  return {
    createCanvas: (size) => createCanvas(...size).getContext('2d') as unknown as AnyCanvas2D,
    texelsOf: ({ canvas }) => ({ data: (canvas as unknown as NapiCanvas.Canvas).data() }),
    addFont(family, file, descriptors) {
      const key = GlobalFonts.register(Buffer.from(file.buffer), family, descriptors);
      if (!key) return Promise.reject(new Error('It is not a font.'));
      return Promise.resolve(() => void GlobalFonts.remove(key));
    },
    declares: (family) => GlobalFonts.has(family),
    loadFonts: () => undefined,
  };
}
