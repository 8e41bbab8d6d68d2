import type { EncodedPacket } from 'mediabunny';
import type { RawFrame } from '../../readback/raw-frames.js';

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

/** Firefox reorders H.264 frames whatever the latency mode, unless it is held to the Baseline profile. */
export function forbidBFrames(config: VideoEncoderConfig): void {
  if (globalThis.navigator?.userAgent.includes('Firefox/'))
    config.codec = config.codec.replace(/^avc1\.\w{4}/, 'avc1.42e0');
}

/** An H.264 encoder with no quantiser mode gets a bitrate by the picture's area, which starves a tiny one. */
export function raiseTinyBitrate(config: VideoEncoderConfig, quality: number): void {
  const least = Math.round(quality * 400e3);
  if (!config.bitrate || config.bitrate >= least) return;
  config.bitrate = least;
  // Level 1.3 is the first that allows so much.
  config.codec = config.codec.replace(/0[9a-c]$/i, '0d');
}
