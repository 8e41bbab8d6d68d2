import { partOf, type PcmBlock, type PcmFormat, type PcmSource } from './pcm.js';

const BLOCK_FRAMES = 8192;

/** The samples of an `AudioBuffer`, where they lie. */
export class BufferSound implements PcmSource {
  readonly name = 'The AudioBuffer';
  readonly duration: number;
  readonly format: PcmFormat;

  /** The buffer begins at `start`. */
  constructor(
    private readonly buffer: AudioBuffer,
    private readonly start = 0,
  ) {
    const { length, sampleRate, numberOfChannels } = buffer;
    this.duration = length / sampleRate;
    this.format = { sampleRate, numberOfChannels };
  }

  // eslint-disable-next-line @typescript-eslint/require-await -- Other sources have to wait for their blocks.
  async *blocks(from: number, to: number): AsyncGenerator<PcmBlock, void> {
    const whole = blockOf(this.buffer, this.start);
    const step = BLOCK_FRAMES / whole.sampleRate;
    const wanted = partOf(whole, from, to);
    for (let count = 0, block; wanted; count++) {
      block = partOf(wanted, wanted.time + count * step, wanted.time + (count + 1) * step);
      if (!block) return;
      yield block;
    }
  }
}

/** A view, not a copy. */
export function blockOf(buffer: AudioBuffer, time: number): PcmBlock {
  const channels = Array.from({ length: buffer.numberOfChannels }, (_, index) =>
    buffer.getChannelData(index),
  );
  return { time, sampleRate: buffer.sampleRate, channels };
}
