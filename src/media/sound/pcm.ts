/** One array of samples for each channel, all of one length. Full scale is ±1. */
export type Planes = readonly Float32Array<ArrayBuffer>[];

/** A short stretch of sound. */
export interface PcmBlock {
  /** When it begins, in seconds. */
  readonly time: number;
  readonly sampleRate: number;
  /** One array of samples for each channel. Full scale is ±1. */
  readonly channels: readonly Float32Array<ArrayBuffer>[];
}

export interface PcmFormat {
  readonly sampleRate: number;
  readonly numberOfChannels: number;
}

/** Sound that can be read from any time. It is all that playing, mixing and writing need of a file or an edit. */
export interface PcmSource {
  /** For messages. */
  readonly name: string;
  /** Where a loop starts again, in seconds. A movie's sound may go on past it. */
  readonly duration: number;
  /** What it begins with. Later blocks may differ. */
  readonly format: PcmFormat;
  /** In order, cut to the range. There may be gaps, which are silence. */
  blocks(from: number, to: number): AsyncIterable<PcmBlock>;
  /** Keeps it readable, even if its owner is disposed, until the result is called. */
  retain?(): () => void;
}

/** How loud sound has been over the last few hundredths of a second. Full scale is 1. */
export interface SoundLevel {
  /** The largest sample of any channel. */
  readonly peak: number;
  /** The root mean square of all channels. */
  readonly rms: number;
}

export function framesIn(planes: Planes): number {
  return planes[0]!.length;
}

export function endOf({ time, channels, sampleRate }: PcmBlock): number {
  return time + framesIn(channels) / sampleRate;
}

export function silence(numberOfChannels: number, frames: number): Planes {
  return Array.from({ length: numberOfChannels }, () => new Float32Array(frames));
}

/** A view, not a copy. */
export function slice(planes: Planes, start: number, end?: number): Planes {
  return planes.map((plane) => plane.subarray(start, end));
}

export function concat(first: Planes, second: Planes): Planes {
  if (!framesIn(first)) return second;
  return first.map((plane, channel) => {
    const both = new Float32Array(plane.length + framesIn(second));
    both.set(plane);
    both.set(second[channel]!, plane.length);
    return both;
  });
}

/** The part of a block between two times, if there is one. */
export function partOf(block: PcmBlock, from: number, to: number): PcmBlock | undefined {
  const { time, sampleRate, channels } = block;
  const frameAt = (at: number): number => Math.round((at - time) * sampleRate);
  const [first, end] = [Math.max(0, frameAt(from)), Math.min(framesIn(channels), frameAt(to))];
  if (first < end)
    return { time: time + first / sampleRate, sampleRate, channels: slice(channels, first, end) };
}

/** A source's blocks from `from` on, lap after lap, with times that run on. */
export async function* looped(source: PcmSource, from: number): AsyncGenerator<PcmBlock, void> {
  const { duration, format } = source;
  for (let count = Math.max(0, Math.floor(from / duration)); ; count++) {
    const lap = count * duration;
    // An empty block tells the reader how far a lap with no sound in it has got.
    if (lap > from) yield { time: lap, sampleRate: format.sampleRate, channels: silence(1, 0) };
    for await (const block of source.blocks(count ? Math.max(0, from - lap) : from, duration))
      yield { ...block, time: lap + block.time };
  }
}

export function levelOf(planes: Planes): SoundLevel {
  let [peak, squares] = [0, 0];
  for (const plane of planes) {
    for (let frame = 0; frame < plane.length; frame++) {
      peak = Math.max(peak, Math.abs(plane[frame]!));
      squares += plane[frame]! ** 2;
    }
  }
  return { peak, rms: Math.sqrt(squares / (planes.length * framesIn(planes) || 1)) };
}
