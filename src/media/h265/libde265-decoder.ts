import type { Decoder, Image, MainModule } from '@yume-chan/libde265';
import type { Allocate, Picture, PictureDecoder } from './picture.js';

const [MONOCHROME, LAYOUTS] = [0, ['I420', 'I420', 'I422', 'I444']] as const;

/** The second decoder, from the optional peer `@yume-chan/libde265`. */
export class Libde265Decoder implements PictureDecoder {
  private readonly decoder: Decoder;

  constructor(
    private readonly library: MainModule,
    private readonly allocate: Allocate = (length) => new Uint8Array(length),
  ) {
    this.decoder = new library.Decoder();
  }

  decode(bytes: Uint8Array): Picture | undefined {
    const { decoder } = this;
    this.check(decoder.pushData(bytes, 0n));
    // This makes it give the picture at once, without reordering.
    decoder.pushEndOfFrame();
    let picture: Picture | undefined;
    for (let more = true; more;) {
      const result = decoder.decode();
      this.check(result.error);
      more = result.more;
      // Unlike `getNextPicture`, this leaves it to `delete` to take the picture off the queue.
      for (let image; (image = decoder.peekNextPicture()); image.delete()) picture = this.copyOut(image);
    }
    for (let warning; (warning = decoder.warning);) this.check(warning);
    return picture;
  }

  close(): void {
    this.decoder.delete();
  }

  /** It only warns of most damage, and carries on. */
  private check(status: Decoder['warning']): void {
    if (status) throw new Error(this.library.getErrorText(status));
  }

  private copyOut(image: Image): Picture {
    const [width, height, bits] = [image.getWidth(0), image.getHeight(0), image.getBitsPerPixel(0)];
    const sampleBytes = bits > 8 ? 2 : 1;
    const isGrey = image.chromaFormat === MONOCHROME;
    const planes = (isGrey ? [0] : [0, 1, 2]).map((channel) => image.getImagePlane(channel));
    const chromaSamples = planes[1]
      ? planes[1].width * planes[1].height
      : Math.ceil(width / 2) * Math.ceil(height / 2);
    const data = this.allocate((width * height + 2 * chromaSamples) * sampleBytes);
    let to = 0;
    for (const { bytes, stride, width: columns, height: rows } of planes) {
      // `bytes` is too short where rows are padded.
      for (let row = 0; row < rows; row++, to += columns * sampleBytes)
        data.set(new Uint8Array(bytes.buffer, bytes.byteOffset + row * stride, columns * sampleBytes), to);
    }
    if (isGrey) (bits > 8 ? new Uint16Array(data.buffer) : data).fill(2 ** (bits - 1), width * height);
    const format = `${LAYOUTS[image.chromaFormat]}${bits > 8 ? `P${bits}` : ''}` as Picture['format'];
    return { format, width, height, data };
  }
}
