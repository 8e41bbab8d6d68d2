import url from '../../../node_modules/@hevcjs/core/wasm/hevc-decode.wasm?url&inline';

/**
 * Version 1.4.5 scales the residual of a transform-skip block by 15 − depth bits, with a rounding term of
 * 1 << (14 − depth). For the 4×4 blocks of Main and Main 10, section 8.6.4.2 of H.265 makes those 13 and 12.
 * Hardware encoders use such blocks all the time, so the two constants are corrected here.
 */
const FAULTY =
  '\x41\x0e\x20\x04\x41\x0f\x20\x04\x41\x0f\x48\x22\x01\x1b\x22\x02\x6b\x74\x41\x00\x20\x01\x1b\x21\x04\x41\x0f';

/** The decoder of `@hevcjs/core`, compiled. */
export function compileDecoder(): Promise<WebAssembly.Module> {
  const mended = `\x41\x0c${FAULTY.slice(2, -1)}\x0d`;
  const text = atob(url.slice(url.indexOf(',') + 1)).replace(FAULTY, mended);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
  return WebAssembly.compile(bytes);
}
