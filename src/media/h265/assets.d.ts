/** The decoder's binary as a `data:` URL. Vite does this for the source, and the build does it for the package. */
declare module '#h265-binary' {
  const url: string;
  export default url;
}

/** A worker that is made from a `blob:` URL, and so needs no file of its own. */
declare module '*?worker&inline' {
  const InlineWorker: new () => Worker;
  export default InlineWorker;
}

/** See `peers/libde265.cjs`. */
declare module '#libde265' {
  export function importPeer(): Promise<Partial<typeof import('@yume-chan/libde265')> | undefined>;
}
