import { followTime, unfollowTime, type TimeFollower } from '../../animation/followers.js';
import type { NodeTimes } from '../../animation/node-time.js';
import { abortable, type Abortable } from '../../base/abort.js';
import { FramepipeError, show } from '../../base/errors.js';
import { checkOptions, slowCall, type ParamSpecs } from '../../base/params.js';
import { BaseNode, contextOf, type SourceOptions } from '../../core/index.js';
import { isFileInput, readWholeFile, type FileInput } from '../../media/bytes/whole-file.js';
import { EXACT, lastAtOrBefore } from '../../media/time/search.js';
import { TEXT_PARAMS, type TextStyleOptions } from './options.js';
import { decodeCaptions, parseCaptions, type Cue } from './parse-captions.js';
import { TextSource } from './text-source.js';

const MAX_FILE_BYTES = 2 ** 24;
/** How often a sound is asked for its time. It has no frames to say when. */
const POLL_MS = 40;

/** A movie, a gift, a timeline, a sound: anything with a time in seconds. */
export interface Timed {
  readonly time: number;
  readonly width?: number;
  readonly height?: number;
}

/** For {@link Captions}. */
export interface CaptionsOptions extends TextStyleOptions, SourceOptions {
  cues: readonly Cue[];
  /** Whose time the cues are in. Default: that of the clip or the scene that the captions are in. */
  follow?: Timed;
  /** Shows each cue so many seconds later. Default 0. */
  delay?: number;
}

/** For {@link Captions.load}. */
export interface LoadCaptionsOptions extends Omit<CaptionsOptions, 'cues'>, Abortable {
  /** Of a file with no byte order mark, as `TextDecoder` names it. Default `utf-8`. */
  encoding?: string;
}

const NUMBER = { type: 'number', default: undefined } as const;
const CUE = { start: NUMBER, end: NUMBER, text: TEXT_PARAMS.text } as const satisfies ParamSpecs;
const OPTIONS = {
  follow: {
    type: 'custom',
    default: undefined,
    expected: 'something with a time, such as a Movie',
    check: (value: unknown) => ('time' in Object(value) ? value : undefined),
  },
  delay: { type: 'number', default: 0 },
} as const satisfies ParamSpecs;

function checkCues(cues: unknown): readonly Cue[] {
  if (!Array.isArray(cues))
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `cues is ${show(cues)}. It must be a list of { start, end, text }.`,
    );
  const checked = Array.from(cues, (cue, index) => {
    const { start = NaN, end = NaN, text } = checkOptions(`cues[${index}]`, CUE, cue);
    if (end >= start) return Object.freeze({ start, end, text });
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `cues[${index}] is from ${start} to ${end}. Give it a start, and an end after that.`,
    );
  });
  return Object.freeze(checked.sort((a, b) => a.start - b.start));
}

/** White on a black outline reads on any picture. The sizes suit the one that is followed. */
function styleFor({ width, height }: Partial<Timed> = {}, givenSize?: number): TextStyleOptions {
  const fontSize =
    givenSize ?? (width && height ? Math.max(8, Math.round(Math.min(width, height) / 18)) : 48);
  return {
    fontSize,
    strokeWidth: fontSize / 16,
    textAlign: 'center',
    maxWidth: width ? Math.ceil(0.9 * width) : undefined,
  };
}

/** Text that shows the cues that are due, and is clear between them. */
export class Captions extends TextSource {
  /** @internal */
  static override readonly presetKind = 'Captions';
  /** In order of their start. */
  readonly cues: readonly Cue[];
  readonly follow: Timed | undefined;
  readonly delay: number;
  private readonly starts: Float64Array;
  /** For each cue, the latest end so far, which bounds the search for those that overlap. */
  private readonly reaches: Float64Array;
  private readonly timer?: ReturnType<typeof setInterval>;
  private readonly follower: TimeFollower = {
    node: this,
    showAt: (time, times) => this.showAt(this.timeOfFollowed(times) ?? time),
  };

  constructor(options: CaptionsOptions) {
    const { cues: given, follow, delay, ...style } = Object(options) as CaptionsOptions;
    const checked = checkOptions('Captions', OPTIONS, { follow, delay });
    const cues = checkCues(given);
    const repertoire = [...new Set(cues.map(({ text }) => text).join(''))].join('');
    const context = style.context ?? (follow as SourceOptions | undefined)?.context;
    super({ ...styleFor(follow, style.fontSize), ...style, context }, 'Captions', repertoire);
    [this.cues, this.follow, this.delay] = [cues, follow, checked.delay];
    this.starts = Float64Array.from(cues, ({ start }) => start);
    let reach = -Infinity;
    this.reaches = Float64Array.from(cues, ({ end }) => (reach = Math.max(reach, end)));
    followTime(this.follower);
    if (!follow || follow instanceof BaseNode) return;
    this.timer = setInterval(() => this.context.guard(() => this.showAt(follow.time)), POLL_MS);
    // In Node the timer must not keep the process alive.
    (this.timer as { unref?(): void }).unref?.();
  }

  /** Reads an SRT or WebVTT file, and waits for the fonts. */
  static async load(source: FileInput, options: LoadCaptionsOptions = {}): Promise<Captions> {
    const { signal, encoding = 'utf-8', ...rest } = Object(options) as LoadCaptionsOptions;
    const load = async (): Promise<Captions> => {
      if (!isFileInput(source))
        throw new FramepipeError(
          'INVALID_ARGUMENT',
          `Captions.load was given ${show(source)}. Pass a URL, a Blob or bytes.`,
        );
      const context = contextOf({
        context: rest.context ?? (rest.follow as SourceOptions | undefined)?.context,
      });
      const name =
        typeof source === 'string' || source instanceof URL ? String(source).slice(0, 200) : 'The file';
      const bytes = await readWholeFile(source, {
        name,
        adapters: context.adapters,
        maxBytes: MAX_FILE_BYTES,
        signal,
      });
      const captions = new Captions({
        ...rest,
        context,
        cues: parseCaptions(decodeCaptions(name, bytes, encoding)),
      });
      await abortable(signal, () => captions.ready).catch((error: unknown) => {
        captions.dispose();
        throw error;
      });
      return captions;
    };
    return slowCall('Captions.load', {}, { signal }, load, (late) => late.dispose());
  }

  /** When the last cue ends, in seconds. */
  get duration(): number {
    return Math.max(0, (this.reaches.at(-1) ?? 0) + this.delay);
  }

  override dispose(): void {
    super.dispose();
    unfollowTime(this.follower);
    clearInterval(this.timer);
  }

  /** A movie's `time` has moved on already while its last frame is given to a writer. */
  private timeOfFollowed(times: NodeTimes): number | undefined {
    const { follow } = this;
    const isSource = follow instanceof BaseNode && !follow.inputs.length;
    return (isSource ? times.ofFrame(follow) : undefined) ?? follow?.time;
  }

  private showAt(followed: number): void {
    const time = followed - this.delay;
    const due: string[] = [];
    for (let index = lastAtOrBefore(this.starts, time); this.reaches[index]! > time + EXACT; index--) {
      const { start, end, text } = this.cues[index]!;
      if (start <= time + EXACT && end > time + EXACT) due.push(text);
    }
    const text = due.reverse().join('\n');
    if (text !== this.params.text) this.set({ text });
  }
}
