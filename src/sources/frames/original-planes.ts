import { sameNumbers, wholeRect } from '../../base/geometry.js';
import type { DecodedFrame } from '../../media/frames/decoded-frame.js';
import { shapeOf } from '../../media/frames/frame-shape.js';
import { locatePlanes } from '../../media/frames/planes.js';
import type { Original } from '../../readback/originals.js';
import { isWideGamut } from './conversion.js';

/** A decoded frame's planes, if a matrix is all that lies between them and its picture. */
export function originalPlanes({ init, pixels }: Omit<DecodedFrame, 'close'>): Original | undefined {
  if (!(pixels instanceof Uint8Array) || init.format !== 'I420') return;
  const shape = shapeOf(init);
  const { display: size, visible, matrix, fullRange } = shape;
  const isPlain = sameNumbers(visible, wholeRect(size)) && !shape.rotation && !shape.flip;
  const isSrgb = !shape.hdr && !shape.correction && !isWideGamut(shape);
  if (!isPlain || !isSrgb || shape.chromaLocation !== 'left') return;
  return { planes: locatePlanes(pixels, init.layout, shape), size, matrix, fullRange };
}
