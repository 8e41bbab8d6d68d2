// H.265 streams, taken apart and put together.
import { BufferTarget, EncodedPacket, EncodedVideoPacketSource, MovOutputFormat, Output } from 'mediabunny';
import { AnnexBSplitter } from '../../src/media/h265/annex-b-splitter.js';
import { isSlice } from '../../src/media/h265/nal-units.js';
import { x265 } from './clips.js';

/** The NAL units of each picture. */
export function split(...packets) {
  const pictures = [];
  const splitter = new AnnexBSplitter(({ units }) => pictures.push(units));
  for (const packet of packets) splitter.write(packet, 0);
  splitter.end();
  return pictures;
}

/** A copy of `pictures` in which one has lost its slice at `index`, which may count from the end. */
export function withoutSlice(pictures, number, index) {
  const lost = pictures[number].filter(isSlice).at(index);
  return pictures.map((units) => units.filter((unit) => unit !== lost));
}

/**
 * Six frames of 64×32, laid out as Apple writes alpha. The colour is grey 100. On the left the alpha is 0, and on
 * the right 130 + 25 × the frame's number.
 */
export async function alphaLayerMovie(ffmpeg, { premultiplied = false, opaque = 255 } = {}) {
  const encode = async (luma) => {
    const source = `nullsrc=s=64x32:r=25,format=yuv420p,geq=lum='${luma}':cb=128:cr=128`;
    const args = ['-f', 'lavfi', '-i', source, '-frames:v', '6', ...x265('bframes=0:qp=1'), 'out.hevc'];
    return split(await ffmpeg([args]));
  };
  const color = await encode('102');
  const alpha = (await encode('gte(X,32)*(130+25*N)')).map((units) =>
    units.filter((unit) => unit[0] >> 1 !== 32).map((unit) => Uint8Array.of(unit[0], 9, ...unit.subarray(2))),
  );
  // alpha_channel_info: its use, 8 bits, 0 for clear, and the value for opaque.
  const info = Uint8Array.of(
    78,
    1,
    165,
    4,
    premultiplied ? 16 : 0,
    0,
    opaque >> 1,
    ((opaque & 1) << 7) | 16,
    128,
  );
  const sets = [...color[0], ...alpha[0], info].filter((unit) => !isSlice(unit));
  const header = [1, 1, 96, 0, 0, 0, 144, 0, 0, 0, 0, 0, 30, 240, 0, 252, 253, 248, 248, 0, 0, 15];
  const lists = sets.flatMap((unit) => [unit[0] >> 1, 0, 1, 0, unit.length, ...unit]);
  const description = Uint8Array.of(...header, sets.length, ...lists);
  const decoderConfig = { codec: 'hvc1.1.6.L30.90', codedWidth: 64, codedHeight: 32, description };

  const output = new Output({ format: new MovOutputFormat(), target: new BufferTarget() });
  const track = new EncodedVideoPacketSource('hevc');
  output.addVideoTrack(track);
  await output.start();
  for (const [index, units] of color.entries()) {
    const slices = [...units, ...alpha[index]].filter(isSlice);
    const data = Uint8Array.from(slices.flatMap((unit) => [0, 0, unit.length >> 8, unit.length, ...unit]));
    await track.add(new EncodedPacket(data, index ? 'delta' : 'key', index / 25, 1 / 25), { decoderConfig });
  }
  await output.finalize();
  return new Uint8Array(output.target.buffer);
}
