import type { AudioSample, AudioSampleSource, EncodedPacket, VideoSampleSource } from 'mediabunny';
import type { RawFrame } from '../frames/raw-frames.js';

interface ServerEncoder {
  frame?: { unref(): void };
  lastBuffer?: Uint8Array | null;
  encode(sample: AudioSample): unknown;
}

function serverEncoderOf(source: AudioSampleSource | VideoSampleSource): ServerEncoder | null | undefined {
  return (source as { _encoder?: { customEncoder?: ServerEncoder | null } })._encoder?.customEncoder;
}

const repaired = new WeakSet<ServerEncoder>();

/**
 * The sound encoder of `@mediabunny/server` 1.64 fills one native frame again and again without emptying it.
 * That leaks each sample, and writes past the buffer when a sample is longer than the first. Call this once
 * the encoder exists and before it is given a sample.
 */
export function emptyFrameBeforeEachSample(source: AudioSampleSource): void {
  const encoder = serverEncoderOf(source);
  const frame = encoder?.frame;
  if (!frame || repaired.has(encoder)) return;
  repaired.add(encoder);
  const encode = encoder.encode.bind(encoder);
  encoder.encode = (sample) => {
    frame.unref();
    return encode(sample);
  };
}

/** WebKit's VP9 encoder converts all else to this. So a frame goes in under these tags, and `tagVp9` restores its own. */
export function asBt709(frame: RawFrame): RawFrame {
  return {
    ...frame,
    colorSpace: { matrix: 'bt709', primaries: 'bt709', transfer: 'bt709', fullRange: false },
  };
}

/** Decoders trust a VP9 key frame's colour fields over the container's, and Firefox leaves them blank. */
export function tagVp9({ type, data }: EncodedPacket, { matrix, fullRange }: VideoColorSpaceInit): void {
  const isProfile0 = data[0]! >> 4 === 0b1000;
  if (type !== 'key' || !isProfile0) return;
  // After one byte of flags and a three-byte sync code come three bits of colour space and one of range.
  data[4] = ((matrix === 'bt709' ? 2 : 3) << 5) | (Number(fullRange) << 4) | (data[4]! & 0x0f);
}

/**
 * The picture encoder of `@mediabunny/server` 1.64 makes its staging buffer from an array-like, which takes
 * 180 ms at 1080p. Call this when the encoder exists and before it is given a sample of `length` bytes.
 */
export function provideStagingBuffer(source: VideoSampleSource, length: number): void {
  const encoder = serverEncoderOf(source);
  if (encoder?.lastBuffer === null) encoder.lastBuffer = new Uint8Array(length);
}

/** Firefox reorders H.264 frames whatever the latency mode, unless it is held to the Baseline profile. */
export function forbidBFrames(config: VideoEncoderConfig): void {
  if (globalThis.navigator?.userAgent.includes('Firefox/'))
    config.codec = config.codec.replace(/^avc1\.\w{4}/, 'avc1.42e0');
}
