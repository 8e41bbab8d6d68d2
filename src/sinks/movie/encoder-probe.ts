import { VideoSample, type EncodedPacket } from 'mediabunny';
import { withinTime } from '../../base/abort.js';
import { createCanvas2D } from '../../base/canvas.js';
import type { Size } from '../../base/geometry.js';
import { hasYuvPlanes } from '../../media/frames/drawables.js';
import { errorUnder } from '../../media/frames/yuv-conversion.js';
import type { YuvCoding } from '../../readback/raw-frames.js';
import { tagVp9 } from './encoder-repairs.js';
import type { Encoder, PacketSource } from './encoder.js';

type Meta = EncodedVideoChunkMetadata;
type Rgb = readonly [red: number, green: number, blue: number];

/** Starts an encoder like the one that is to be probed. */
export type StartEncoder = (track: PacketSource<Meta>) => Encoder<VideoSample, Meta>;

interface Encoded {
  readonly packet: EncodedPacket;
  readonly config: VideoDecoderConfig;
}

/** A wrong matrix or range moves it by twice the tolerance, or more. */
const GREEN: Rgb = [40, 225, 40];
const GREY_LEVEL = 12;
/** In levels. An encoder's first frame can be this coarse. */
const TOLERANCE = 6;
const SMALL: Size = [160, 96];
const PROMPT_MS = 20;
const PATIENCE_MS = 5000;

/** How an encoder codes a canvas's frame, if it says so truly and a file can be tagged so. */
export async function codingOfCanvas(
  start: StartEncoder,
  size: Size,
): Promise<Required<YuvCoding> | undefined> {
  const painter = createCanvas2D(size, { alpha: false });
  painter.fillStyle = `rgb(${GREEN.join()})`;
  painter.fillRect(0, 0, ...size);
  const encoded = await encode(start, new VideoFrame(painter.canvas, { timestamp: 0 }));
  const { matrix: named, fullRange } = encoded.config.colorSpace ?? {};
  const matrix = named === 'bt470bg' ? 'smpte170m' : named;
  if (matrix !== 'bt709' && matrix !== 'smpte170m') return;
  // It is judged as it would be written.
  if (encoded.config.codec.startsWith('vp09')) tagVp9(encoded.packet, { matrix, fullRange });
  return (await shows(GREEN, encoded, matrix)) ? { matrix, fullRange: !!fullRange } : undefined;
}

/**
 * Safari's encoder takes I420 to be in full range, whatever the frame says. For one like that, this gives the range
 * that the stream then has.
 */
export async function rangeIfFedFull(start: StartEncoder): Promise<{ fullRange: boolean } | undefined> {
  const grey: Rgb = [GREY_LEVEL, GREY_LEVEL, GREY_LEVEL];
  const limited = await encode(start, greyFrame(false));
  const says = { fullRange: !!limited.config.colorSpace?.fullRange };
  try {
    // Players go by the bitstream's own word.
    if (await shows(grey, { ...limited, config: { ...limited.config, colorSpace: undefined } })) return;
  } catch (error) {
    // With no decoder to spare, the encoder is believed.
    if (says.fullRange) return says;
    throw error;
  }
  return (await shows(grey, await encode(start, greyFrame(true)))) ? says : undefined;
}

function greyFrame(fullRange: boolean): VideoFrame {
  const [codedWidth, codedHeight] = SMALL;
  const luma = fullRange ? GREY_LEVEL : Math.round(16 + (GREY_LEVEL * 219) / 255);
  const data = new Uint8Array(1.5 * codedWidth * codedHeight)
    .fill(128)
    .fill(luma, 0, codedWidth * codedHeight);
  const colorSpace = { matrix: 'bt709', primaries: 'bt709', transfer: 'bt709', fullRange } as const;
  return new VideoFrame(data, { format: 'I420', codedWidth, codedHeight, colorSpace, timestamp: 0 });
}

/** Closes the frame. */
async function encode(start: StartEncoder, frame: VideoFrame): Promise<Encoded> {
  let encoded: Encoded | undefined;
  let wake: (() => void) | undefined;
  const encoder = start({
    add(packet, meta) {
      encoded ??= { packet, config: meta!.decoderConfig! };
      return Promise.resolve(wake?.());
    },
    close: () => {},
  });
  try {
    await withinTime(PATIENCE_MS, async () => {
      await encoder.add(new VideoSample(frame, { duration: 1 / 30 }));
      // A flush idles for 25 ms, so it is only for an encoder that holds the frame back.
      if (!encoded) await new Promise<void>((resolve) => setTimeout((wake = resolve), PROMPT_MS));
      if (!encoded) await encoder.flush();
    });
    return encoded!;
  } finally {
    void encoder.cancel().catch(() => undefined);
  }
}

async function shows(
  color: Rgb,
  { packet, config }: Encoded,
  matrix: YuvCoding['matrix'] = 'bt709',
): Promise<boolean> {
  const frames: VideoFrame[] = [];
  const decoder = new VideoDecoder({ output: (frame) => frames.push(frame), error: () => {} });
  try {
    // Hardware decoders are few, and may give no planes.
    const software = { ...config, hardwareAcceleration: 'prefer-software' } as const;
    decoder.configure((await VideoDecoder.isConfigSupported(software)).supported ? software : config);
    decoder.decode(packet.toEncodedVideoChunk());
    await withinTime(PATIENCE_MS, () => decoder.flush());
    return (await errorOf(frames[0]!, color, matrix)) <= TOLERANCE;
  } finally {
    frames.forEach((frame) => frame.close());
    if (decoder.state !== 'closed') decoder.close();
  }
}

/** How many levels a flat frame is from a colour. */
async function errorOf(
  frame: VideoFrame,
  color: Rgb,
  matrix: Required<YuvCoding>['matrix'],
): Promise<number> {
  if (!hasYuvPlanes(frame)) {
    const painter = createCanvas2D([1, 1]);
    painter.drawImage(frame, 0, 0);
    const { data } = painter.getImageData(0, 0, 1, 1);
    return Math.max(...color.map((level, channel) => Math.abs(level - data[channel]!)));
  }
  const planes = new Uint8Array(frame.allocationSize());
  const [y, u, v = { offset: u!.offset + 1 }] = await frame.copyTo(planes);
  const conversion = { matrix, fullRange: !!frame.colorSpace.fullRange };
  return errorUnder(conversion)([planes[y!.offset]!, planes[u!.offset]!, planes[v.offset]!], color);
}
