import {
  getFirstEncodableVideoCodec,
  Quality,
  VideoSampleSource,
  type VideoCodec,
  type VideoSample,
} from 'mediabunny';
import { FramepipeError } from '../../base/errors.js';
import { forbidBFrames, raiseTinyBitrate } from './encoder-repairs.js';
import { Encoder, type PacketSource } from './encoder.js';
import { CODECS, type VideoCodecName, type WriterSettings } from './options.js';

const CODEC_IDS: Record<VideoCodecName, VideoCodec> = {
  h264: 'avc',
  h265: 'hevc',
  vp8: 'vp8',
  vp9: 'vp9',
  av1: 'av1',
};

export interface VideoEncoding {
  readonly codec: VideoCodec;
  readonly settings: WriterSettings;
  readonly live: boolean;
}

function qualityOf({ bitrate, quality }: WriterSettings): Quality {
  return new Quality(bitrate ? { bitrate } : { quality });
}

export async function chooseCodec(settings: WriterSettings): Promise<VideoCodec> {
  const { container, size } = settings;
  const names = settings.codec ? [settings.codec] : CODECS[container];
  const [width, height] = size ?? [];
  const wanted = names.map((name) => CODEC_IDS[name]);
  // WebKitGTK crashes if it is asked about encoders before anything else has started its media stack.
  if (typeof VideoDecoder !== 'undefined') await VideoDecoder.isConfigSupported({ codec: 'vp8' });
  const codec = await getFirstEncodableVideoCodec(wanted, { width, height, quality: qualityOf(settings) });
  if (codec) return codec;
  throw new FramepipeError(
    'UNSUPPORTED',
    `Nothing here encodes ${size?.join('×') ?? 'video'} as ${names.join(' or ')}. Use another codec or size, on a secure page.`,
  );
}

export function startEncoder(
  { codec, settings, live }: VideoEncoding,
  track: PacketSource<EncodedVideoChunkMetadata>,
): Encoder<VideoSample, EncodedVideoChunkMetadata> {
  const { frameRate, keyFrameInterval, bFrames } = settings;
  // Most browsers' encoders make no B-frames, and may drop frames in real time. Node's do the opposite.
  const inOrder = !bFrames && typeof VideoEncoder === 'undefined' && (codec === 'avc' || codec === 'hevc');
  return new Encoder(track, (scratch, store) => {
    const source = new VideoSampleSource({
      codec,
      quality: qualityOf(settings),
      keyFrameInterval,
      latencyMode: live || inOrder ? 'realtime' : 'quality',
      onEncoderConfig(config) {
        if (live || !bFrames) forbidBFrames(config);
        if (codec === 'avc' && !settings.bitrate) raiseTinyBitrate(config, settings.quality);
      },
      onEncodedPacket: store,
    });
    scratch.addVideoTrack(source, { frameRate });
    return source;
  });
}
