// A timeline's sound, made by the mixer's renderer: each clip is a channel for as long as it sounds.
import type { FramepipeError } from '../base/errors.js';
import { PcmReader } from '../media/sound/offline/pcm-reader.js';
import { SoundRenderer } from '../media/sound/offline/sound-renderer.js';
import { BLOCK_FRAMES } from '../media/sound/offline/voice.js';
import type { PcmBlock, PcmFormat, PcmSource } from '../media/sound/pcm.js';
import { NO_DELAY, type ChannelState, type MixState } from '../media/sound/sound-state.js';
import { EXACT } from '../media/time/search.js';
import { numberAt, VOLUME } from './clip-options.js';
import { fadeOf, keyframeTimeOf, outgoingOf, ramp, sourceTimeOf, type Cut } from './cut.js';
import type { Edit } from './timeline-sound.js';

/** A cut into or out of the middle of a sound takes this long, so that it does not click. */
const DECLICK_SECONDS = 0.003;
/** A clip gets its channel this far ahead, since the mixer works ahead and starts a channel with a fade. */
const LEAD_FRAMES = 4 * BLOCK_FRAMES;
/** A resampler reads this far back, so the halves of a split clip join exactly. */
const PRE_ROLL_FRAMES = 160;

/** A mixer plays such a source from its start. */
const AT_REST = {
  kind: 'clip',
  time: 0,
  end: 0,
  position: 0,
  rate: 0,
  isStepping: false,
  loop: false,
} as const;

/** One sound of one clip. `first` and `end` count the timeline's samples. */
interface Part {
  readonly cut: Cut;
  readonly sound: PcmSource;
  readonly first: number;
  readonly end: number;
  /** By the timeline's time. */
  readonly gainAt: (time: number) => number;
  /** The same for its two ends, which are quicker than a channel's gain can follow. */
  readonly edgesAt: (time: number) => number;
}

/** The limited sum of the clips between two times. Only those that are sounding hold a decoder. */
export async function* mixDown(
  edit: Edit,
  format: PcmFormat,
  from: number,
  to: number,
): AsyncGenerator<PcmBlock, void> {
  const { sampleRate } = format;
  const [first, end] = [Math.max(0, Math.round(from * sampleRate)), Math.round(to * sampleRate)];
  const parts = partsOf(edit, sampleRate).filter((part) => part.end > first);
  const channels = new Map<Part, ChannelState>();
  let failure: FramepipeError | undefined;
  const channelOf = (part: Part, frame: number): ChannelState => ({
    channel: { failed: (error) => (failure ??= error) },
    input: { ...AT_REST, source: placed(part, frame, format) },
    volume: 1,
    fade: 0,
    share: 1,
    envelope: (time) => part.gainAt(first / sampleRate + time),
    delay: NO_DELAY,
  });
  const mixAt = (frame: number): MixState => {
    for (const part of parts) {
      if (part.end <= frame) channels.delete(part);
      else if (part.first < frame + LEAD_FRAMES && !channels.has(part))
        channels.set(part, channelOf(part, frame));
    }
    return { kind: 'mix', channels: [...channels.values()] };
  };
  const renderer = new SoundRenderer(mixAt(first), { ...format, pace: 'transcode', hasSoundtracks: true });
  try {
    for (let frame = first; frame < end; frame += BLOCK_FRAMES) {
      renderer.mark(renderer.time, mixAt(frame));
      const block = await renderer.next((end - first) / sampleRate);
      // A mixer goes on without a channel that fails, but an export must not.
      if (failure) throw failure;
      yield { ...block!, time: frame / sampleRate };
    }
  } finally {
    renderer.close();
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
      ramp(time - at, overlap) *
      (next ? 1 - ramp(time - next.at, next.overlap) : 1);
    const edgesAt = (time: number): number => ramp(time - at, attack) * ramp(end - time, release);
    const span = { first: Math.round(at * sampleRate), end: Math.round(end * sampleRate) };
    return cut.sounds.map((sound) => ({ cut, sound, gainAt, edgesAt, ...span }));
  });
}

/** Whether one goes on just where the other stops, as after a split. */
function runsInto(first: Cut, second: Cut): boolean {
  if (first.sounds[0] !== second.sounds[0] || Math.abs(first.end - second.at) > EXACT) return false;
  return Math.abs(first.from + (first.end - first.at) * first.speed - second.from) < EXACT;
}

/** A part as a sound that begins at a frame of the timeline's: trimmed, at its speed, and silent outside its clip. */
function placed(part: Part, origin: number, format: PcmFormat): PcmSource {
  const { sampleRate } = format;
  return {
    name: part.sound.name,
    format,
    duration: (part.end - origin) / sampleRate,
    async *blocks(from) {
      const first = Math.max(part.first, origin + Math.round(from * sampleRate));
      const reader = readerOf(part, first, format);
      try {
        for (let frame = first; frame < part.end; frame += BLOCK_FRAMES) {
          const count = Math.min(BLOCK_FRAMES, part.end - frame);
          const gainAt = (index: number): number => part.edgesAt((frame + index) / sampleRate);
          const planes = await reader.peek(count);
          reader.skip(count);
          const isAtEdge = Math.min(gainAt(0), gainAt(count)) < 1;
          const channels = isAtEdge
            ? planes.map((plane) => plane.map((sample, index) => sample * gainAt(index)))
            : planes;
          yield { time: (frame - origin) / sampleRate, sampleRate, channels };
        }
      } finally {
        reader.close();
      }
    },
  };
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
