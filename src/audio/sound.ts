import type { Abortable } from '../base/abort.js';
import { FramepipeError, show } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import { slowCall } from '../base/params.js';
import { contextOf, type Context, type SourceOptions } from '../core/index.js';
import { isBytes } from '../media/frames/planes.js';
import { isAddress } from '../media/media-url.js';
import { BufferSound } from '../media/sound/buffer-sound.js';
import { ClipPort } from '../media/sound/clip-port.js';
import type { PcmSource } from '../media/sound/pcm.js';
import { SoundPlayback } from '../media/sound/sound-playback.js';
import { withSoundControls } from '../media/time/controls.js';
import type { FramePosition, FramesOptions, Playable } from '../media/time/playable.js';
import type { PlaybackSettings } from '../media/time/playback-settings.js';
import { Playhead } from '../media/time/playhead.js';
import { SoundNode } from './sound-node.js';

/** A URL, a file's bytes or an `AudioBuffer`. In Node, also a path. */
export type SoundInput = string | URL | Blob | ArrayBuffer | ArrayBufferView | AudioBuffer;

/** For {@link Sound.open}. */
export interface SoundOptions extends SourceOptions, Abortable {}

/** What a {@link Sound} emits. */
export interface SoundEvents {
  /** Playback reached the end, and `loop` is off. */
  ended: [];
  /** Playback failed, and has paused. With no listener it goes to the context. */
  error: [error: FramepipeError];
  /** The browser wants a gesture before it plays sound. Time runs on. See `unlockAudio`. */
  soundblocked: [];
}

const FRAME_RATE = 30;
/** What is heard may be this many seconds behind the clock, and its last note is not to be cut. */
const TAIL_SECONDS = 0.06;

/** `contextOf` checks it. */
const OPTIONS = {
  context: { type: 'custom', default: undefined, expected: 'a context', check: (value: unknown) => value },
} as const;

/** An audio file or an `AudioBuffer`, with a movie's transport. */
export class Sound extends /* @__PURE__ */ withSoundControls(SoundNode<SoundEvents>) implements Playable {
  /** @internal */
  readonly soundPort: ClipPort;
  private readonly playhead: Playhead;

  private constructor(
    private readonly source: PcmSource,
    context: Context,
    closeFile?: () => void,
  ) {
    super('Sound', context);
    this.playhead = new Playhead({
      duration: source.duration,
      frameRate: FRAME_RATE,
      tail: TAIL_SECONDS,
      settings: () => this.playback,
      run: (clock, signal) => {
        const playback = new SoundPlayback(this.soundPort, clock, clock.now);
        signal.addEventListener('abort', () => playback.stop());
      },
      ended: () => context.guard(() => this.emit('ended')),
      checkUsable: () => this.checkUsable(),
    });
    this.soundPort = new ClipPort(this.name, source, {
      shown: () => ({ time: this.time, end: this.time + 1 / FRAME_RATE }),
      loops: () => this.loop,
      isStepping: () => this.playhead.steppers > 0,
      blocked: () => context.guard(() => this.emit('soundblocked')),
      warn: (error) => {
        this.pause();
        context.guard(() => this.emit('error', error) || context.report(error));
      },
    });
    if (closeFile) this.soundPort.on('close', closeFile);
  }

  /** Opens MP3, AAC, WAV, FLAC, Ogg, or the sound of a movie. A file is read as it is needed, and never held whole. */
  static open(source: SoundInput, options: SoundOptions = {}): Promise<Sound> {
    const open = async (_: unknown, signal: AbortSignal | undefined): Promise<Sound> => {
      const context = contextOf(options);
      if (isAudioBuffer(source)) return new Sound(new BufferSound(source), context);
      if (!isAddress(source) && !(source instanceof Blob) && !isBytes(source)) {
        const message = `Sound.open was given ${show(source)}. Pass a URL, a Blob, bytes or an AudioBuffer.`;
        throw new FramepipeError('INVALID_ARGUMENT', message);
      }
      const { openSound } = await lazy('sound', import('./open-sound.js'));
      const file = await openSound(source, context.adapters, signal);
      const close = (): void => file.dispose(() => file.track.input.dispose());
      if (context.disposed) close();
      context.checkUsable();
      return new Sound(file, context, close);
    };
    return slowCall('Sound.open', OPTIONS, options, open, (late) => late.dispose());
  }

  /** In seconds. */
  get duration(): number {
    return this.source.duration;
  }

  /** The file's own, in hertz. */
  get sampleRate(): number {
    return this.source.format.sampleRate;
  }

  /** The file's own. More than two are played and mixed as stereo. */
  get numberOfChannels(): number {
    return this.source.format.numberOfChannels;
  }

  /** Where it has got to, in seconds. */
  get time(): number {
    return this.playhead.time;
  }

  /** True until `play`, and after `pause`, the end or a failure. */
  get paused(): boolean {
    return this.playhead.paused;
  }

  /** Plays on from `time`, or from the start once ended. Later failures are `error` events. */
  play(): Promise<void> {
    return new Promise((resolve) => resolve(this.playhead.play()));
  }

  /** Stops where it is. */
  pause(): void {
    this.playhead.pause();
  }

  /** Goes to `time`, and plays on if playing. Times outside it go to its ends. */
  seek(time: number, options: Abortable = {}): Promise<void> {
    return this.playhead.seek(time, options);
  }

  /** Pauses, and steps through its time at 30 frames a second, so that a picture can be written to go with it. */
  frames(options: FramesOptions = {}): AsyncGenerator<FramePosition, void> {
    return this.playhead.frames(options);
  }

  override dispose(): void {
    this.pause();
    super.dispose();
  }

  /** @internal */
  override changePlayback(changes: Partial<PlaybackSettings>): void {
    super.changePlayback(changes);
    this.playhead.adjust();
  }
}

/** By its shape, since Node has none of its own. */
function isAudioBuffer(value: unknown): value is AudioBuffer {
  const {
    getChannelData,
    length = 0,
    sampleRate = 0,
    numberOfChannels = 0,
  } = Object(value) as Record<string, number>;
  return typeof getChannelData === 'function' && length > 0 && sampleRate > 0 && numberOfChannels > 0;
}
