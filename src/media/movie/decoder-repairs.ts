import {
  EncodedPacketSink,
  type EncodedPacket,
  type InputVideoTrack,
  type VideoSample,
  type VideoSampleSink,
} from 'mediabunny';
import { hasYuvPlanes } from '../frames/drawables.js';

/** How mediabunny's sinks start their decoders. */
interface DecoderMaker {
  _createDecoder(
    onSample: (sample: VideoSample) => unknown,
    onError: unknown,
  ): Promise<{
    decode(packet: EncodedPacket): void;
    close(): void;
    /** Frames that wait for their other half. */
    colorQueue: (VideoFrame | null)[];
    alphaQueue: (VideoFrame | null)[];
  }>;
}

/** Changes the packets that go into the decoders that a sink starts from now on, and the samples that come out. */
export function intercept(
  sink: VideoSampleSink,
  editPacket: (packet: EncodedPacket) => EncodedPacket,
  editSample?: (sample: VideoSample) => void,
): void {
  const maker = sink as unknown as DecoderMaker;
  const create = maker._createDecoder.bind(maker);
  maker._createDecoder = async (onSample, onError) => {
    const decoder = await create((sample) => {
      editSample?.(sample);
      onSample(sample);
    }, onError);
    const decode = decoder.decode.bind(decoder);
    decoder.decode = (packet) => decode(editPacket(packet));
    return decoder;
  };
}

/** Firefox may give one more frame after a decoder is closed, which mediabunny would queue and never close. */
export function closeLateFrames(sink: VideoSampleSink): void {
  const maker = sink as unknown as DecoderMaker;
  const create = maker._createDecoder.bind(maker);
  maker._createDecoder = async (...callbacks) => {
    const decoder = await create(...callbacks);
    const close = decoder.close.bind(decoder);
    decoder.close = () => {
      close();
      for (const queue of [decoder.colorQueue, decoder.alphaQueue]) queue.push = (late) => (late?.close(), 0);
    };
    return decoder;
  };
}

/** An edit list puts frames before time 0, and WebKitGTK garbles such times. So decoders see them `seconds` later. */
export function delayTimestamps(sink: VideoSampleSink, seconds: number): void {
  intercept(
    sink,
    (packet) => packet.clone({ timestamp: packet.timestamp + seconds }),
    (sample) => sample.setTimestamp(sample.timestamp - seconds),
  );
}

/**
 * WebM's alpha is a second stream, in full range but not tagged so. A decoder that cannot be told, or that
 * converts to RGB, clips its faintest and strongest levels.
 */
export async function keepsAlphaRange(track: InputVideoTrack): Promise<boolean> {
  const [config, packet] = [
    await track.getDecoderConfig(),
    await new EncodedPacketSink(track).getFirstKeyPacket(),
  ];
  let keeps = false;
  const decoder = new VideoDecoder({
    output(frame) {
      keeps = hasYuvPlanes(frame) && !!frame.colorSpace.fullRange;
      frame.close();
    },
    error: () => {},
  });
  try {
    const colorSpace = { fullRange: true, matrix: 'bt709', primaries: 'bt709', transfer: 'bt709' } as const;
    decoder.configure({ ...config!, colorSpace });
    decoder.decode(packet!.toEncodedVideoChunk());
    await decoder.flush();
  } finally {
    if (decoder.state !== 'closed') decoder.close();
  }
  return keeps;
}
