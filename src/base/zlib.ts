import { lazy } from './lazy.js';

type Transform = ReadableWritablePair<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>;

// Safari has had these streams only since 16.4.

export async function deflater(): Promise<Transform> {
  return typeof CompressionStream === 'undefined'
    ? (await lazy('compression', import('./zlib-in-script.js'))).deflater()
    : new CompressionStream('deflate');
}

export async function inflater(): Promise<Transform> {
  return typeof DecompressionStream === 'undefined'
    ? (await lazy('compression', import('./zlib-in-script.js'))).inflater()
    : new DecompressionStream('deflate');
}
