// Picture files with profiles, depth and EXIF, made by sharp or by hand, and what sharp reads in ours.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { BLOCKS, DEEP_SIZE, deepPixel, SWATCHES } from './photographs.js';

const sharpOf = ({ width, height, data }) =>
  sharp(data, { raw: { width, height, channels: 4 } }).removeAlpha();
const words = (...values) =>
  Buffer.from(values.flatMap((value) => [value >>> 24, value >>> 16, value >>> 8, value]));
const shorts = (values) => Buffer.from(values.flatMap((value) => [value >> 8, value]));

function chunk(type, body) {
  const named = Buffer.concat([Buffer.from(type), body]);
  return Buffer.concat([words(body.length), named, words(crc32(named))]);
}

const withChunks = (png, ...chunks) => Buffer.concat([png.subarray(0, 33), ...chunks, png.subarray(33)]);
const profileChunk = (icc) => chunk('iCCP', Buffer.concat([Buffer.from('icc\0\0'), deflateSync(icc)]));
const p3Profile = async () =>
  (await sharp(await sharpOf(BLOCKS).withIccProfile('p3').png().toBuffer()).metadata()).icc;

/** Display P3's profile with another curve. */
async function profileWith(curve) {
  const icc = await p3Profile();
  const tag = Buffer.concat([
    Buffer.from('curv'),
    words(0, curve.length),
    shorts(curve),
    Buffer.alloc(2 * (curve.length % 2)),
  ]);
  for (const name of ['rTRC', 'gTRC', 'bTRC']) icc.set(words(icc.length, tag.length), icc.indexOf(name) + 4);
  icc.set(words(icc.length + tag.length));
  return Buffer.concat([icc, tag]);
}

/** Has sharp's colour engine convert sRGB pixels to a profile. */
async function convertedTo(icc, image) {
  const folder = mkdtempSync(join(tmpdir(), 'profile-'));
  writeFileSync(join(folder, 'it.icc'), icc);
  return image
    .withIccProfile(join(folder, 'it.icc'))
    .toBuffer()
    .finally(() => rmSync(folder, { recursive: true }));
}

function deep(channelsOf = (pixel) => pixel) {
  const [width, height] = DEEP_SIZE;
  const pixels = Array.from({ length: width * height }, (_, at) =>
    deepPixel(at % width, Math.floor(at / width)),
  );
  return sharp(Uint16Array.from(pixels.flatMap(channelsOf)), {
    raw: { width, height, channels: channelsOf(pixels[0]).length },
  }).toColourspace('rgb16');
}

const tagged = async (image, ...chunks) => withChunks(await sharpOf(image).png().toBuffer(), ...chunks);
const inP3 = async (image) => tagged(image, profileChunk(await p3Profile()));
const BEST = { quality: 100, chromaSubsampling: '4:4:4' };

const MAKERS = {
  /** These numbers, as Display P3. */
  p3: async (format) =>
    format === 'png'
      ? inP3(SWATCHES)
      : sharp(await inP3(BLOCKS))
          .keepIccProfile()
          .toFormat(format, { ...BEST, lossless: true, compression: format === 'tiff' ? 'lzw' : undefined })
          .toBuffer(),
  codePoints: (primaries, transfer) =>
    tagged(SWATCHES, chunk('cICP', Buffer.from([primaries, transfer, 0, 1]))),
  chromaticities: () =>
    tagged(SWATCHES, chunk('cHRM', words(31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000))),
  gamma: () => tagged(SWATCHES, chunk('gAMA', words(55556))),
  /** sRGB's blocks, converted. */
  gammaProfile: async () => convertedTo(await profileWith([1.8 * 256]), sharpOf(BLOCKS).png()),
  tableProfile: async () =>
    convertedTo(
      await profileWith(Array.from({ length: 64 }, (_, at) => Math.round(65535 * (at / 63) ** 2))),
      sharpOf(BLOCKS).png(),
    ),
  damagedProfile: async () => tagged(SWATCHES, profileChunk((await p3Profile()).subarray(0, 300))),
  cmyk: () => sharpOf(BLOCKS).withIccProfile('cmyk').toColourspace('cmyk').jpeg(BEST).toBuffer(),
  deepPng: (options) =>
    deep()
      .png({ adaptiveFiltering: true, ...options })
      .toBuffer(),
  deepOpaquePng: () => deep().removeAlpha().png().toBuffer(),
  deepGreyPng: () =>
    deep(([, green]) => [green])
      .toColourspace('grey16')
      .png()
      .toBuffer(),
  deepTurnedPng: async (orientation) =>
    withChunks(
      await MAKERS.deepOpaquePng(),
      chunk(
        'eXIf',
        Buffer.concat([Buffer.from('MM\0*'), words(8), shorts([1, 0x112, 3, 0, 1, orientation, 0, 0, 0])]),
      ),
    ),
  deepP3Png: async () => withChunks(await MAKERS.deepOpaquePng(), profileChunk(await p3Profile())),
  deepTiff: () => deep().removeAlpha().tiff({ compression: 'lzw' }).toBuffer(),
  camera: (format) =>
    sharpOf(BLOCKS)
      .withMetadata({ orientation: 6 })
      .withExifMerge({
        IFD0: { Make: 'Pinhole Works', Artist: 'Framepipe tests' },
        IFD2: { LensModel: 'Fifty prime', MakerNote: 'Private note' },
        IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '51/1 30/1 3230/100', GPSMapDatum: 'Home datum' },
      })
      .toFormat(format)
      .toBuffer(),
};

/** One of the makers' files, or of the fixtures. */
export async function pictureFile(name, ...options) {
  return MAKERS[name]?.(...options) ?? readFileSync(`test/fixtures/pictures/${name}`);
}

/** A file as sharp reads it: its stored numbers, upright, and the sRGB that its colour engine makes of them. */
export async function inspectPicture(file) {
  const { width, height, depth, icc, exif, orientation, channels } = await sharp(file).metadata();
  const numbers = sharp(file, { ignoreIcc: true }).autoOrient().ensureAlpha();
  const stored =
    depth === 'ushort'
      ? new Uint16Array(
          Uint8Array.from(await numbers.toColourspace('rgb16').raw({ depth }).toBuffer()).buffer,
        )
      : await numbers.raw().toBuffer();
  return {
    width,
    height,
    channels,
    depth,
    orientation,
    hasProfile: !!icc,
    exif: exif?.toString('latin1'),
    data: [...stored],
    srgb: [...(await sharp(file).ensureAlpha().raw().toBuffer())],
  };
}
