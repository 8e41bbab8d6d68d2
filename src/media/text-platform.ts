import { createCanvas2D, type AnyCanvas2D } from '../base/canvas.js';
import type { Size } from '../base/geometry.js';
import type { Texels } from '../base/texels.js';

/** Which weights and style a font file serves, as in `@font-face`. */
export interface FaceDescriptors {
  readonly weight?: string;
  readonly style?: 'normal' | 'italic';
}

/** Canvas 2D and its fonts: the browser's, or a package's in Node. */
export interface TextPlatform {
  createCanvas(size: Size): AnyCanvas2D;
  /** Premultiplied. */
  texelsOf(canvas: AnyCanvas2D): Texels;
  /** Gives the function that takes the font away again. */
  addFont(family: string, file: Uint8Array<ArrayBuffer>, descriptors: FaceDescriptors): Promise<() => void>;
  /** Whether the application has a font of that name, loaded or not. */
  declares(family: string): boolean;
  /** Loads the application's own fonts for some text. Nothing if they are there already. */
  loadFonts(font: string, text: string): Promise<unknown> | undefined;
}

/** A page's, or a worker's. */
const fontSet = (): FontFaceSet => (globalThis.document ?? globalThis).fonts;

export const BROWSER_TEXT: TextPlatform = {
  // A canvas in main memory draws the same on every GPU, and is never lost.
  createCanvas: (size) => createCanvas2D(size, { willReadFrequently: true }),
  texelsOf: ({ canvas }) => ({ drawable: canvas }),
  async addFont(family, file, descriptors) {
    const face = await new FontFace(family, file, descriptors).load();
    fontSet().add(face);
    return () => void fontSet().delete(face);
  },
  declares(family) {
    let found = false;
    fontSet().forEach(
      (face) => (found ||= face.family.replace(/^"|"$/g, '').toLowerCase() === family.toLowerCase()),
    );
    return found;
  },
  loadFonts: (font, text) => (fontSet().check(font, text) ? undefined : fontSet().load(font, text)),
};
