import { HEIF } from './heif.js';
import { JPEG } from './jpeg.js';
import { PNG } from './png.js';
import { joined } from '../binary.js';
import type { Container, Metadata } from './tags.js';
import { TIFF } from './tiff.js';
import { WEBP } from './webp.js';

export function containerOf(file: Uint8Array): Container | undefined {
  return [JPEG, PNG, WEBP, HEIF, TIFF].find((container) => container.recognises(file));
}

/** The same file with this metadata and no other tag of colour, if it is a JPEG, a PNG or a WebP. */
export async function withMetadata(
  file: Uint8Array,
  metadata: Metadata,
  type = '',
): Promise<Blob | undefined> {
  const parts = await containerOf(file)?.rewrite?.(file, metadata);
  // Firefox tells a blob's kind from its first part alone.
  return parts && new Blob([joined(parts)], { type });
}
