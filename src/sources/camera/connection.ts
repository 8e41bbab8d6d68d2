import { coded, FramepipeError, show } from '../../base/errors.js';
import type { Uploading } from '../../media/frames/upload-target.js';
import { openDevice, type CameraChoice, type Facing } from './devices.js';
import { framesOf, type TrackFrame } from './track-frames.js';

/** How long a camera that we opened may take to give its first frame. */
const FIRST_FRAME_TIMEOUT_MS = 20_000;

/** A video track, or a stream that has one. */
export type LiveInput = MediaStream | MediaStreamTrack;

export function isLiveInput(value: unknown): value is LiveInput {
  return 'getVideoTracks' in Object(value) || 'getSettings' in Object(value);
}

export function unreadable(cause: unknown): FramepipeError {
  return coded(
    cause,
    'INVALID_FRAME',
    "The camera's frames could not be read. Try { videoFrames: 'whole' }.",
  );
}

/** One video track, and the reading of it. */
export class Connection {
  readonly track: MediaStreamTrack;
  readonly audioTrack?: MediaStreamTrack;
  /** Noted at the start, since Firefox forgets them when the track ends. */
  readonly deviceId?: string;
  readonly facing?: Facing;
  /** Whether the track is a camera's, rather than a screen's or a script's. */
  readonly isDevice: boolean;
  readonly frames: AsyncGenerator<TrackFrame, void>;
  private readonly reading = new AbortController();

  /** With a `choice`, the track is ours and is stopped when the connection closes. */
  constructor(
    input: LiveInput,
    uploading: Uploading,
    readonly choice?: CameraChoice,
  ) {
    const tracks = !isLiveInput(input) ? [] : 'getTracks' in input ? input.getTracks() : [input];
    const live = tracks.filter(({ readyState }) => readyState === 'live');
    const track = live.find(({ kind }) => kind === 'video');
    if (!track) {
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `Camera was given ${show(input)}, which has no live video. Pass a MediaStream or a video track that has not ended.`,
      );
    }
    this.track = track;
    this.audioTrack = live.find(({ kind }) => kind === 'audio');
    const { deviceId, groupId, facingMode } = track.getSettings();
    this.deviceId = deviceId;
    this.isDevice = !!groupId;
    this.facing = (facingMode as Facing | undefined) || undefined;
    this.frames = framesOf(track, uploading, this.reading.signal);
  }

  static async open(
    choice: CameraChoice,
    uploading: Uploading,
    { audio, enabled = true }: { audio?: boolean | MediaTrackConstraints; enabled?: boolean },
  ): Promise<Connection> {
    const stream = await openDevice(choice, audio);
    for (const track of stream.getVideoTracks()) track.enabled = enabled;
    try {
      return new Connection(stream, uploading, choice);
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
            `Camera '${this.track.label}' gave no picture. Check its lid or privacy switch, or choose another.`,
          )
        : this.unplugged();
    } catch (cause) {
      close();
      throw unreadable(cause);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', close);
    }
  }

  unplugged(): FramepipeError {
    return new FramepipeError(
      'CAMERA_UNPLUGGED',
      `Camera '${this.track.label}' was unplugged or stopped, or is no longer allowed. Call switchTo() to go on with it or with another.`,
    );
  }

  close(): void {
    this.reading.abort();
    if (this.choice) this.track.stop();
  }
}
