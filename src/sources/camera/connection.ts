import { FramepipeError, show } from '../../core/errors.js';
import { openDevice, type CameraChoice } from './devices.js';
import { framesOf, type TrackFrame } from './track-frames.js';

/** How long a camera that we opened may take to give its first frame. */
const FIRST_FRAME_TIMEOUT_MS = 20_000;

/** A video track, or a stream that has one. */
export type LiveInput = MediaStream | MediaStreamTrack;

export function isLiveInput(value: unknown): value is LiveInput {
  return 'getVideoTracks' in Object(value) || 'getSettings' in Object(value);
}

/** One video track, and the reading of it. */
export class Connection {
  readonly track: MediaStreamTrack;
  readonly audioTrack?: MediaStreamTrack;
  readonly frames: AsyncGenerator<TrackFrame, void>;
  private readonly reading = new AbortController();

  /** With a `choice`, the track is ours and is stopped when the connection closes. */
  constructor(
    input: LiveInput,
    whole: boolean,
    readonly choice?: CameraChoice,
  ) {
    const tracks = !isLiveInput(input) ? [] : 'getTracks' in input ? input.getTracks() : [input];
    const track = tracks.find(({ kind, readyState }) => kind === 'video' && readyState === 'live');
    if (!track) {
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `Camera was given ${show(input)}, which has no live video. Pass a MediaStream or a video track that has not ended.`,
      );
    }
    this.track = track;
    this.audioTrack = tracks.find(({ kind }) => kind === 'audio');
    this.frames = framesOf(track, whole, this.reading.signal);
  }

  static async open(
    choice: CameraChoice,
    whole: boolean,
    audio?: boolean | MediaTrackConstraints,
  ): Promise<Connection> {
    const stream = await openDevice(choice, audio);
    try {
      return new Connection(stream, whole, choice);
    } catch (cause) {
      // A device can go between being granted and being handed over.
      for (const track of stream.getTracks()) track.stop();
      throw new FramepipeError('CAMERA_UNPLUGGED', 'The camera stopped as it was opened. Try again.', {
        cause,
      });
    }
  }

  get closed(): boolean {
    return this.reading.signal.aborted;
  }

  /** Closes the connection if there is none, or if `signal` aborts first. */
  async firstFrame(signal: AbortSignal | undefined): Promise<TrackFrame> {
    const close = (): void => this.close();
    const timer = this.choice && setTimeout(close, FIRST_FRAME_TIMEOUT_MS);
    signal?.addEventListener('abort', close);
    try {
      const frame = signal?.aborted ? undefined : (await this.frames.next()).value;
      if (frame && !this.closed) return frame;
      frame?.close();
      throw this.closed
        ? new FramepipeError(
            'TIMED_OUT',
            `Camera '${this.track.label}' gave no picture. Try again, or choose another.`,
          )
        : this.unplugged();
    } catch (error) {
      close();
      throw error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', close);
    }
  }

  unplugged(): FramepipeError {
    return new FramepipeError(
      'CAMERA_UNPLUGGED',
      `Camera '${this.track.label}' was unplugged or stopped. Call switchTo() to go on with it or with another.`,
    );
  }

  close(): void {
    this.reading.abort();
    if (this.choice) this.track.stop();
  }
}
