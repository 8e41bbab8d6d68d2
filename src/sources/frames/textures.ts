import { between, type Rect, type Size } from '../../base/geometry.js';
import type { Texels } from '../../base/texels.js';
import type { FrameInit } from '../../media/frames/frame-init.js';
import { rowOf, type FrameShape } from '../../media/frames/frame-shape.js';
import type { Component } from '../../media/frames/pixel-formats.js';

/**
 * Every YUV format becomes the same textures: luma, interleaved chroma and perhaps alpha, each cut to
 * the visible rect. One conversion then serves them all, and padding never reaches the GPU.
 */
export interface FrameTexture {
  readonly name: 'pixels' | 'luma' | 'chroma' | 'alpha';
  /** The samples that it holds, on its own grid. */
  readonly area: Rect;
  /** One for each channel, in the order in which they lie in memory. */
  readonly components: readonly Component[];
}

/** Samples come as the frame has them: in a `Uint8Array`, or above 8 bits in a `Uint16Array`. */
export type TexelsOf = (texture: FrameTexture) => Texels;

export function texturesOf(shape: FrameShape): FrameTexture[] {
  const row = rowOf(shape);
  const area = shape.visible;
  if (row.model === 'rgb')
    return [{ name: 'pixels', area, components: [0, 1, 2, 3].map((first) => [0, first, 4]) }];

  // Packed luma takes the bytes between its own along, which is quicker than picking it out.
  const [plane, first, step] = row.y;
  const luma = Array.from({ length: step }, (_, at): Component => (at === first ? row.y : [plane, at, step]));
  const textures: FrameTexture[] = [{ name: 'luma', area, components: luma }];
  if (row.chroma) {
    const { u, v, subsampling } = row.chroma;
    const components = v[1] < u[1] ? [v, u] : [u, v];
    textures.push({ name: 'chroma', area: subsample(area, subsampling), components });
  }
  if (row.alpha) textures.push({ name: 'alpha', area, components: [row.alpha] });
  return textures;
}

/** Gives each texture's bytes as texels of four, if its rows are whole numbers of those. */
export function abreastOf(
  shape: FrameShape,
  { layout = [] }: FrameInit,
  texels: TexelsOf,
): ((plane: number) => Texels) | undefined {
  const rows = [shape.visible[2], shape.coded[0], ...layout.map(({ stride = 0 }) => stride)];
  if (!['I420', 'NV12'].includes(shape.format) || rows.some((bytes) => bytes % 4)) return;
  return (plane) => {
    const texture = texturesOf(shape)[plane]!;
    const { data, rowLength = 0 } = texels(texture) as Extract<Texels, { data: unknown }>;
    return { data, rowLength: (rowLength * texture.components.length) / 4 };
  };
}

function subsample([x, y, width, height]: Rect, [across, down]: Size): Rect {
  return between(
    Math.floor(x / across),
    Math.floor(y / down),
    Math.ceil((x + width) / across),
    Math.ceil((y + height) / down),
  );
}
