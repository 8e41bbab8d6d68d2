import { createCanvas2D } from '../../base/canvas.js';
import type { Texels } from '../../base/texels.js';
import { spaceOf } from '../../media/frames/drawables.js';
import type { FrameShape } from '../../media/frames/frame-shape.js';
import { texturesOf, type FrameTexture, type TexelsOf } from './textures.js';

/** Copies a frame into main memory, where neither the caller nor a lost context can reach it. */
export function copyFrame(shape: FrameShape, texels: TexelsOf): TexelsOf {
  const copies = new Map(
    texturesOf(shape).map((texture) => [texture.name, copyOf(texture, texels(texture), spaceOf(shape))]),
  );
  return ({ name }) => copies.get(name)!;
}

function copyOf(
  { area: [, , width, height], components }: FrameTexture,
  texels: Texels,
  colorSpace: PredefinedColorSpace,
): Texels {
  if ('drawable' in texels) {
    const copy = createCanvas2D([width, height], { willReadFrequently: true, colorSpace });
    copy.drawImage(texels.drawable as CanvasImageSource, 0, 0);
    return { drawable: copy.canvas };
  }
  // The view may run on to the end of a decoder's whole heap.
  const { data, rowLength = width } = texels;
  const length = ((height - 1) * rowLength + width) * components.length;
  return { data: (data as Uint8Array | Uint16Array).slice(0, length), rowLength };
}
