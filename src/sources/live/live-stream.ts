import { abortable } from '../../base/abort.js';
import { disposedError, FramepipeError, show } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { checkOptions, slowCall, withChanges, type Params } from '../../base/params.js';
import { contextOf, type Context } from '../../core/index.js';
import { isBytes } from '../../media/frames/planes.js';
import type { SeiMessage } from '../../media/live/demux/sei.js';
import { checkAddress, isSocketAddress } from '../../media/live/net/address.js';
import type { LiveSource } from '../../media/live/net/connection.js';
import { isSocket, socketBytes, type SocketLike } from '../../media/live/net/socket.js';
import type { LiveSession, SessionHost } from '../../media/live/session.js';
import type { LiveState, LiveStats } from '../../media/live/status.js';
import { SoundPort } from '../../media/sound/sound-port.js';
import { sleepers } from '../../readback/loading.js';
import { FrameFeed } from '../frames/frame-feed.js';
import { uploadingTo } from '../frames/upload-target.js';
import { isWatched } from './is-watched.js';
import { OPTIONS, RECORD_OPTIONS, SETTINGS, type LiveStreamOptions } from './options.js';

/** An `http(s)` or `ws(s)` URL, a `WebSocket`, or a stream of bytes. The last two are taken over. */
export type LiveStreamInput = string | URL | SocketLike | ReadableStream<Uint8Array>;

/** What a {@link LiveStream} emits, besides `resize`. */
export interface LiveStreamEvents {
  /** Its `state` has changed. */
  state: [state: LiveState];
  /** The `state` has become this. */
  connecting: [];
  playing: [];
  stalled: [];
  ended: [];
  /** A new frame is in the graph and has not been drawn yet. `time` is in seconds. */
  frame: [frame: { time: number }];
  /** User data has fallen due with its frame, whether or not that is being decoded. */
  sei: [message: SeiMessage];
  /** The picture, the sound or a recording has failed, or it has given up connecting. With no listener it goes to the context. */
  error: [error: FramepipeError];
  /** The browser wants a gesture before it plays sound. The picture plays on. See `unlockAudio`. */
  soundblocked: [];
}

/** A recording that is under way. It can be finished even once its stream is disposed. */
export interface LiveRecording {
  /** Gives one MP4 file, and one more for each change of size or codec. With G.711 sound they are QuickTime files. */
  finish(): Promise<Blob[]>;
  /** Throws it away. */
  cancel(): void;
}

/** FLV, MPEG-TS, fragmented MP4, HLS, or raw H.264 or H.265, as it comes: its picture as a source, and its sound. */
export class LiveStream extends FrameFeed<LiveStreamEvents> {
  /** @internal */
  readonly soundPort: SoundPort;
  private session!: LiveSession;
  private shownTime = 0;
  /** Set until the first frame. */
  private opening?: { resolve(): void; reject(error: FramepipeError): void };
  private readonly toldFaults = new Set<string>();

  private constructor(
    context: Context,
    private settings: Params<typeof SETTINGS>,
  ) {
    super('LiveStream', { context });
    this.soundPort = new SoundPort(this.name, () => (this.hasAudio ? { kind: 'live' } : undefined));
    this.soundPort.volume = settings.muted ? 0 : settings.volume;
  }

  /** Tells the format from the bytes. It resolves once the first frame is in the graph, and is then playing. */
  static open(input: LiveStreamInput, options: LiveStreamOptions = {}): Promise<LiveStream> {
    return slowCall('LiveStream.open', OPTIONS, options, async (values, signal) => {
      const { latency, volume, muted, videoFrames, headers } = values;
      const context = contextOf(options);
      const source = sourceOf(input, !!headers);
      const stream = new LiveStream(context, { latency, volume, muted });
      const start = async (): Promise<void> => {
        const { LiveSession } = await lazy('live streams', import('../../media/live/session.js'));
        const native = (await context.adapters.loadMovieFiles?.())?.Decoder;
        stream.checkUsable();
        const uploading = uploadingTo(context, videoFrames);
        stream.session = new LiveSession(source, stream.asHost(), { ...values, native, uploading });
        sleepers.set(stream, () => stream.session.wake());
        return new Promise((resolve, reject) => (stream.opening = { resolve, reject }));
      };
      await abortable(signal, start).catch((error: unknown) => {
        stream.dispose();
        if (!(source instanceof URL) && !source.locked) void source.cancel().catch(() => {});
        throw error;
      });
      return stream;
    });
  }

  /** Only while this is `playing` is the picture live. */
  get state(): LiveState {
    return this.disposed ? 'ended' : this.session.state;
  }

  /** As they are now. */
  get stats(): LiveStats {
    return this.session.stats;
  }

  /** Of the frame on show, in seconds. It starts as the stream's own timestamp, and runs on where that jumps. */
  get time(): number {
    return this.shownTime;
  }

  /** The target, in seconds. Fragments, segments, and sound that comes late can make it play further behind. */
  get latency(): number {
    return this.session.target;
  }

  set latency(latency: number) {
    this.change({ latency });
  }

  /** Whether any sound has come. It may come after the first frame. */
  get hasAudio(): boolean {
    return this.session.hasSound;
  }

  /** What it plays, whatever its `volume` and `muted`: one track for its whole life, silent until sound comes. */
  get audioTrack(): MediaStreamTrack | undefined {
    return typeof AudioContext === 'undefined' ? undefined : this.soundPort.track;
  }

  /** Whether the browser is refusing to play the sound. */
  get soundBlocked(): boolean {
    return this.session.sound.isBlocked;
  }

  /** On this device's speakers, from 0 to 1. */
  get volume(): number {
    return this.settings.volume;
  }

  set volume(volume: number) {
    this.change({ volume });
  }

  /** Silences it, and leaves `volume` as it is. */
  get muted(): boolean {
    return this.settings.muted;
  }

  set muted(muted: boolean) {
    this.change({ muted });
  }

  /**
   * Starts to record the stream as it came, with no filters and no encoding. It begins at the key picture before the
   * present, or before the `last` so many seconds, as far as `history` goes.
   */
  record(options: { last?: number } = {}): LiveRecording {
    this.checkUsable();
    const recorder = this.session.record(checkOptions('record', RECORD_OPTIONS, options).last);
    return { finish: () => recorder.finish(), cancel: () => recorder.cancel() };
  }

  override dispose(): void {
    if (this.disposed) return;
    super.dispose();
    sleepers.delete(this);
    this.opening?.reject(disposedError(this.name));
    (this.session as LiveSession | undefined)?.dispose();
    this.soundPort.close();
  }

  /** @internal */
  override contextRestored(): void {
    (this.session as LiveSession | undefined)?.redraw();
  }

  private asHost(): SessionHost {
    const tell = (emit: () => unknown): void => this.context.guard(emit);
    const warn = (error: FramepipeError): void => {
      // A listener can be added only once `open` has resolved.
      if (this.opening) return void this.once('playing', () => setTimeout(() => warn(error)));
      if (this.disposed || this.toldFaults.has(error.message)) return;
      this.toldFaults.add(error.message);
      tell(() => this.emit('error', error) || this.context.report(error));
    };
    return {
      soundPort: this.soundPort,
      // With no frame, as after a lost context, nothing below it has an output to tell by.
      isWatched: () => !this.current || isWatched(this),
      show: (frame, time) => {
        this.feedDecoded(frame, time * 1e6);
        this.shownTime = time;
        tell(() => this.emit('frame', { time }));
      },
      sei: (message) => tell(() => this.emit('sei', message)),
      stateChanged: (state) => {
        if (state === 'playing') this.toldFaults.clear();
        tell(() => this.emit('state', state));
        tell(() => this.emit(state));
        if (!this.width && state === 'ended')
          this.opening?.reject(
            new FramepipeError('DECODE_FAILED', 'The stream gave no frame. Check its encoder.'),
          );
        if (!this.width) return;
        this.opening?.resolve();
        this.opening = undefined;
      },
      soundBlocked: () => tell(() => this.emit('soundblocked')),
      warn,
      failed: (error) => (this.opening ? this.opening.reject(error) : warn(error)),
    };
  }

  private change(changes: Partial<Params<typeof SETTINGS>>): void {
    this.settings = withChanges(this.name, SETTINGS, this.settings, changes, 'INVALID_ARGUMENT');
    this.soundPort.volume = this.muted ? 0 : this.volume;
    this.session.latency = this.settings.latency;
    this.session.requestTick();
  }
}

/** A socket is listened to at once, so that no message is missed while code loads. */
function sourceOf(input: LiveStreamInput, hasHeaders: boolean): LiveSource {
  const refuse = (message: string): never => {
    throw new FramepipeError('INVALID_ARGUMENT', message);
  };
  const url = typeof input === 'string' || input instanceof URL ? checkAddress(input) : undefined;
  if (hasHeaders && (!url || isSocketAddress(url)))
    refuse("headers go only with an http(s) URL. Put a socket's token in its query.");
  if (url) return url;
  if (isSocket(input)) return socketBytes(input);
  if (input instanceof ReadableStream)
    return input.locked ? refuse('The ReadableStream is locked. Pass one that nothing else reads.') : input;
  const remedy =
    input instanceof Blob || isBytes(input)
      ? 'Open a file with Movie.open'
      : 'Pass a URL, a WebSocket or a ReadableStream';
  return refuse(`LiveStream.open was given ${show(input)}. ${remedy}.`);
}
