import { show } from '../../base/errors.js';
import { confine, isEmpty, sizeOf, type Point, type Rect } from '../../base/geometry.js';
import type { Device, Framebuffer } from '../../core/index.js';
import { spaceOf } from '../../media/frames/drawables.js';
import type { FrameOptions } from '../../media/frames/frame-init.js';
import { invalidFrame, type FrameShape } from '../../media/frames/frame-shape.js';
import { roundedOut } from '../../readback/tiling/areas.js';
import { storageOf } from './sample-storage.js';
import { TexelPacker } from './texel-packer.js';
import { texturesOf, type TexelsOf } from './textures.js';

/** In whole pixels, which may reach outside the frame. */
export function dirtyRectOf({ dirtyRect }: FrameOptions): Rect | undefined {
  if (dirtyRect === undefined) return;
  const { x = 0, y = 0, width, height } = Object(dirtyRect) as NonNullable<FrameOptions['dirtyRect']>;
  const rect: Rect = [x, y, width, height];
  if (rect.every(Number.isFinite) && width >= 0 && height >= 0) return roundedOut(rect, 0);
  throw invalidFrame(
    `dirtyRect is ${show(dirtyRect)}. Give { x, y, width, height } in pixels, with no negative size.`,
  );
}

/** Uploads the part `dirty` of a frame over the planes of the one before, and returns where that lies in each. */
export function uploadOver(
  device: Device,
  planes: readonly Framebuffer[],
  shape: FrameShape,
  texels: TexelsOf,
  dirty: Rect,
): Rect[] {
  const visible = confine(dirty, shape.visible);
  if (isEmpty(visible)) return planes.map(() => [0, 0, 0, 0]);
  const [wholes, storage] = [texturesOf(shape), storageOf(shape, device)];
  return texturesOf({ ...shape, visible }).map((part, plane) => {
    const { area } = wholes[plane]!;
    const at: Point = [part.area[0] - area[0], part.area[1] - area[1]];
    const size = sizeOf(part.area);
    const packed = new TexelPacker().store(texels(part), part, storage);
    const placed = 'drawable' in packed ? { ...packed, origin: at, colorSpace: spaceOf(shape) } : packed;
    device.use(() => device.upload({ ...planes[plane]!.texture, size }, placed, at));
    return [...at, ...size];
  });
}
