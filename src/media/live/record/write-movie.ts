import {
  BufferTarget,
  EncodedAudioPacketSource,
  EncodedPacket,
  EncodedVideoPacketSource,
  MovOutputFormat,
  Mp4OutputFormat,
  Output,
} from 'mediabunny';
import { isH264 } from '../../h265/packet-units.js';
import type { PicturePacket } from '../packets.js';
import type { Take } from './takes.js';

const USUAL_PERIOD = 0.04;

/** Puts packets in a file as they are. Time 0 is the first picture's. MP4 has no place for G.711, so that makes QuickTime. */
export async function writeMovie(
  take: Take,
  fastStart: 'in-memory' | 'fragmented' = 'in-memory',
): Promise<{ buffer: ArrayBuffer; type: string }> {
  const { pictures } = take;
  const start = pictures[0]?.time ?? 0;
  const sounds = take.sounds.filter(({ time }) => time >= start);
  const [picture, sound] = [pictures[0]?.format, sounds[0]?.format];
  const Format = sound?.kind.endsWith('law') ? MovOutputFormat : Mp4OutputFormat;
  const output = new Output({ format: new Format({ fastStart }), target: new BufferTarget() });
  const video = picture && new EncodedVideoPacketSource(isH264(picture.config) ? 'avc' : 'hevc');
  const audio = sound && new EncodedAudioPacketSource(sound.kind);
  if (video) output.addVideoTrack(video);
  if (audio) output.addAudioTrack(audio);
  await output.start();
  const period = (pictures.at(-1)?.decodeTime ?? 0) - (pictures.at(-2)?.decodeTime ?? NaN) || USUAL_PERIOD;
  let [floor, highest] = [0, -Infinity];
  for (const { data, type, time } of pictures) {
    // The muxer refuses a picture from before the end of the last group, which a stream that starts again may send.
    if (type === 'key' && time - start <= highest) floor = highest + 1e-3;
    const timestamp = Math.max(time - start, floor);
    if (type === 'key') floor = Math.max(0, highest);
    highest = Math.max(highest, timestamp);
    await video!.add(new EncodedPacket(data, type, timestamp, period), { decoderConfig: configOf(picture!) });
  }
  for (const { data, time, duration } of sounds)
    await audio!.add(new EncodedPacket(data, 'key', time - start, duration), {
      decoderConfig: sound!.config,
    });
  await output.finalize();
  return { buffer: output.target.buffer!, type: output.format.mimeType };
}

function configOf({ config, presentation }: PicturePacket['format']): VideoDecoderConfig {
  const { codec, codedWidth, codedHeight } = config;
  const { displayWidth: displayAspectWidth, displayHeight: displayAspectHeight } = presentation;
  // The parameter sets have the colour tags, but a demuxer need not look there.
  const colorSpace = presentation.colorSpace as VideoColorSpaceInit;
  return { codec, codedWidth, codedHeight, displayAspectWidth, displayAspectHeight, colorSpace };
}
