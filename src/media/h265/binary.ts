import url from '#h265-binary';

/** The decoder of `@hevcjs/core`, as `scripts/h265-binary.mjs` corrects it. */
export function compileDecoder(): Promise<WebAssembly.Module> {
  const text = atob(url.slice(url.indexOf(',') + 1));
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
  return WebAssembly.compile(bytes);
}
