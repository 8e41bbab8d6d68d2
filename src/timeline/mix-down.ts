import { Limiter } from '../media/sound/offline/limiter.js';
import { PcmReader } from '../media/sound/offline/pcm-reader.js';
import { BLOCK_FRAMES } from '../media/sound/offline/voice.js';
import {
  silence,
  slice,
  type PcmBlock,
  type PcmFormat,
  type PcmSource,
  type Planes,
} from '../media/sound/pcm.js';
import { EXACT } from '../media/time/search.js';
import { numberAt, VOLUME } from './clip-options.js';
import { fadeOf, keyframeTimeOf, outgoingOf, ramp, sourceTimeOf, type Cut } from './cut.js';
import type { Edit } from './timeline-sound.js';

/** A cut into or out of the middle of a sound takes this long, so that it does not click. */
const DECLICK_SECONDS = 0.003;
/** Gains are worked out at this spacing, and move in a straight line between. */
const GAIN_FRAMES = 32;
/** A resampler reads this far back, so the halves of a split clip join exactly. */
const PRE_ROLL_FRAMES = 160;

/** One sound of one clip. `first` and `end` count the timeline's samples. */
interface Part {
  readonly cut: Cut;
  readonly sound: PcmSource;
  readonly first: number;
  readonly end: number;
  readonly gainAt: (time: number) => number;
  reader?: PcmReader;
}

/** The limited sum of the clips between two times. Only those that are sounding hold a decoder. */
export async function* mixDown(
  edit: Edit,
  format: PcmFormat,
  from: number,
  to: number,
): AsyncGenerator<PcmBlock, void> {
  const { sampleRate, numberOfChannels } = format;
  const [first, end] = [Math.max(0, Math.round(from * sampleRate)), Math.round(to * sampleRate)];
  const parts = partsOf(edit, sampleRate).filter((part) => part.end > first);
  const limiter = new Limiter(sampleRate);
  const sumFrom = async (frame: number): Promise<Planes> => {
    const sum = silence(numberOfChannels, BLOCK_FRAMES);
    for (const part of parts)
      if (part.first < frame + BLOCK_FRAMES && part.end > frame) await add(part, sum, frame, format);
    return sum;
  };
  try {
    // The limiter looks one block ahead.
    for (let frame = first, ahead; frame < end; frame += BLOCK_FRAMES) {
      const block: Planes = ahead ?? (await sumFrom(frame));
      limiter.limit(block, (ahead = await sumFrom(frame + BLOCK_FRAMES)));
      yield { time: frame / sampleRate, sampleRate, channels: slice(block, 0, end - frame) };
    }
  } finally {
    for (const { reader } of parts) reader?.close();
  }
}

function partsOf({ cuts, duration }: Edit, sampleRate: number): Part[] {
  const incoming = new Map(cuts.map((cut) => [outgoingOf(cut, cuts), cut]));
  const heard = cuts.filter(({ sounds, options }) => sounds.length && !options.muted && options.volume !== 0);
  return heard.flatMap((cut) => {
    const { at, from, overlap, options } = cut;
    const end = Math.min(cut.end, duration);
    const next = incoming.get(cut);
    // A sound's own start is no cut, and a drum would lose its attack.
    const attack = from && !heard.some((other) => runsInto(other, cut)) ? DECLICK_SECONDS : 0;
    const release = heard.some((other) => runsInto(cut, other)) ? 0 : DECLICK_SECONDS;
    const gainAt = (time: number): number =>
      numberAt(options.volume ?? 1, keyframeTimeOf(cut, time), VOLUME) *
      fadeOf(cut, time, duration) *
      ramp(time - at, Math.max(overlap, attack)) *
      ramp(end - time, release) *
      (next ? 1 - ramp(time - next.at, next.overlap) : 1);
    const span = { first: Math.round(at * sampleRate), end: Math.round(end * sampleRate) };
    return cut.sounds.map((sound) => ({ cut, sound, gainAt, ...span }));
  });
}

/** Whether one goes on just where the other stops, as after a split. */
function runsInto(first: Cut, second: Cut): boolean {
  if (first.sounds[0] !== second.sounds[0] || Math.abs(first.end - second.at) > EXACT) return false;
  return Math.abs(first.from + (first.end - first.at) * first.speed - second.from) < EXACT;
}

async function add(part: Part, sum: Planes, frame: number, format: PcmFormat): Promise<void> {
  const { sampleRate } = format;
  const [first, end] = [Math.max(frame, part.first), Math.min(frame + BLOCK_FRAMES, part.end)];
  const reader = (part.reader ??= readerOf(part, first, format));
  const planes = await reader.peek(end - first);
  reader.skip(end - first);
  for (let start = first; start < end; start += GAIN_FRAMES) {
    const count = Math.min(GAIN_FRAMES, end - start);
    const gain = part.gainAt(start / sampleRate);
    const slope = (part.gainAt((start + count) / sampleRate) - gain) / count;
    planes.forEach((plane, channel) => {
      const total = sum[channel]!;
      for (let index = 0; index < count; index++)
        total[start - frame + index]! += plane[start - first + index]! * (gain + slope * index);
    });
  }
  if (end < part.end) return;
  reader.close();
  part.reader = undefined;
}

function readerOf({ cut, sound }: Part, frame: number, format: PcmFormat): PcmReader {
  const { from, to, speed, options } = cut;
  const { sampleRate } = format;
  const time = sourceTimeOf(cut, frame / sampleRate);
  if (options.loop) return new PcmReader(between(sound, from, to), format, time - from, speed, true);
  const preRoll = Math.min(PRE_ROLL_FRAMES, Math.floor((time * sampleRate) / speed));
  const reader = new PcmReader(sound, format, time - (preRoll * speed) / sampleRate, speed, false);
  reader.skip(preRoll);
  return reader;
}

/** A part of a sound, as a sound of its own. */
function between(sound: PcmSource, start: number, end: number): PcmSource {
  return {
    name: sound.name,
    format: sound.format,
    duration: end - start,
    async *blocks(from, to) {
      for await (const block of sound.blocks(start + from, Math.min(start + to, end)))
        yield { ...block, time: block.time - start };
    },
  };
}
