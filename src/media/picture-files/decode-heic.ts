import { checkPicture, type Pixels } from '../pictures.js';

/** The part of `libheif-js` that is used. */
interface HeifImage {
  get_width(): number;
  get_height(): number;
  is_primary(): boolean;
  display(into: Pixels, done: (filled: Pixels | null) => void): void;
  free(): void;
}

interface HeifDecoder {
  decode(file: Uint8Array): HeifImage[];
}

interface Libheif {
  readonly HeifDecoder: new () => HeifDecoder;
}

/** A decoder frees one file only when it is given the next, so each copy of the library gets just one. */
const decoders = new WeakMap<Libheif, HeifDecoder>();

/** The upright pixels of a HEIC's primary image, in its own colours. `module` is what importing `libheif-js` gave. */
export async function decodeHeic(name: string, file: Uint8Array, module: unknown): Promise<Pixels> {
  const libheif = (module as { default?: Libheif }).default ?? (module as Libheif);
  if (!decoders.has(libheif)) decoders.set(libheif, new libheif.HeifDecoder());
  const images = decoders.get(libheif)!.decode(file);
  try {
    const image = images.find((each) => each.is_primary()) ?? images[0];
    if (!image) throw new Error('libheif found no image in it.');
    const [width, height] = [image.get_width(), image.get_height()];
    checkPicture(name, [width, height]);
    const pixels = { width, height, data: new Uint8ClampedArray(4 * width * height) };
    if (await new Promise((resolve) => image.display(pixels, resolve))) return pixels;
    throw new Error('libheif could not decode it.');
  } finally {
    for (const image of images) image.free();
  }
}
