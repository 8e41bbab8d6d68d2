import type { DecodedPicture } from '../../media/pictures.js';
import { decodeToBitmap } from './bitmap.js';

const TYPE = 'image/svg+xml';

/** Bytes have no type, and a server's may be wrong. */
export function isSvg(file: Uint8Array, type: string): boolean {
  const start = new TextDecoder().decode(file.subarray(0, 256));
  return type.startsWith(TYPE) || /^\s*<(\?xml|!--|!doctype svg|svg)/i.test(start);
}

/** Browsers rasterise SVG only through an element. */
export async function decodeSvg(name: string, file: Blob): Promise<DecodedPicture> {
  const sized = withSize(await file.text()) ?? file;
  const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([sized], { type: TYPE })) });
  try {
    return await decodeToBitmap(name, image);
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** The drawing with the size that its `viewBox` implies, unless it has one. Browsers would each choose their own. */
function withSize(text: string): string | undefined {
  const svg = new DOMParser().parseFromString(text, TYPE).documentElement;
  const [across, down] =
    svg
      .getAttribute('viewBox')
      ?.trim()
      .split(/[\s,]+/)
      .slice(2)
      .map(Number) ?? [];
  const [width, height] = ['width', 'height'].map((side) =>
    /^\s*([\d.]+)([a-z]*)\s*$/i.exec(svg.getAttribute(side) ?? ''),
  );
  if (!across || !down || (width && height)) return;
  const scale = width ? Number(width[1]) / across : height ? Number(height[1]) / down : 1;
  const unit = (width ?? height)?.[2] ?? '';
  svg.setAttribute('width', across * scale + unit);
  svg.setAttribute('height', down * scale + unit);
  return new XMLSerializer().serializeToString(svg);
}
