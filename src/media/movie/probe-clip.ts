import {
  BufferTarget,
  EncodedPacket,
  EncodedVideoPacketSource,
  Mp4OutputFormat,
  Output,
  WebMOutputFormat,
} from 'mediabunny';
import type { StreamFormat } from '../decode/stream.js';
import { probeLike } from '../webcodecs/probe-frame.js';

/** A file for a `<video>`, of one frame in `PROBE_YUV` that is coded as this stream is. */
export async function clipLike(format: StreamFormat): Promise<Uint8Array> {
  const { family, config, data } = probeLike(format)!;
  const Format = family.startsWith('vp') ? WebMOutputFormat : Mp4OutputFormat;
  const output = new Output({ format: new Format(), target: new BufferTarget() });
  const video = new EncodedVideoPacketSource(family);
  output.addVideoTrack(video);
  await output.start();
  await video.add(new EncodedPacket(data, 'key', 0, 1), { decoderConfig: config });
  await output.finalize();
  return new Uint8Array(output.target.buffer!);
}
