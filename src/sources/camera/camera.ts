import type { AnyCanvas } from '../../base/canvas.js';
import type { Abortable } from '../../base/abort.js';
import { disposedError, type FramepipeError } from '../../base/errors.js';
import { scaleSize } from '../../base/geometry.js';
import { postOrder } from '../../base/traverse.js';
import {
  checkNode,
  contextOf,
  createStage,
  type BaseNode,
  type Description,
  type GraphNode,
  type SourceOptions,
} from '../../core/index.js';
import type { Pixels } from '../../media/pictures.js';
import { holdMicrophone } from '../../media/sound/audio-session.js';
import { checkOptions, slowCall, type Params, type ParamSpecs } from '../../base/params.js';
import type { Snapshot } from '../../readback/snapshot.js';
import { inputsRead } from '../../readback/loading.js';
import { readNode } from '../../readback/read-node.js';
import { VIDEO_FRAMES, type Uploading, type VideoFrames } from '../../media/frames/upload-target.js';
import { uploadingTo } from '../frames/upload-target.js';
import { FrameFeed } from '../frames/frame-feed.js';
import { Picture } from '../picture.js';
import { SOURCE_OPTIONS } from '../source-options.js';
import { Connection, type LiveInput } from './connection.js';
import { CHOICE, listCameras, type CameraChoice, type CameraDevice, type Facing } from './devices.js';
import { largestStill } from './still-photo.js';
import { Switcher } from './switcher.js';
import type { TrackFrame } from './track-frames.js';

/** For {@link Camera.from}. */
export interface StreamOptions extends SourceOptions {
  /** How frames reach the GPU, as for a `FrameSource`. Default `auto`. */
  videoFrames?: VideoFrames;
}

/** For {@link Camera.open}. */
export interface CameraOptions extends StreamOptions, CameraChoice, Abortable {
  /** Opens the microphone too, as `audioTrack`. */
  audio?: boolean | MediaTrackConstraints;
}

/** What a {@link Camera} emits, besides `resize`. */
export interface CameraEvents {
  /** A new frame is in the graph. `image` is unfiltered, and is valid until the listener returns. */
  frame: [frame: { image: VideoFrame | AnyCanvas; timestamp: number }];
  /** The track has ended. The last frame stays until `switchTo`. */
  ended: [];
  /** A camera that we opened has gone, or its frames cannot be read. With no listener it goes to the context. */
  error: [error: FramepipeError];
}

const STREAM_OPTIONS = { ...SOURCE_OPTIONS, ...VIDEO_FRAMES } as const;

const OPTIONS = {
  ...CHOICE,
  ...STREAM_OPTIONS,
  audio: {
    type: 'custom',
    default: false,
    expected: 'true, false or constraints for the microphone',
    check: (value) => (typeof value === 'boolean' || Object(value) === value ? value : undefined),
  },
} as const satisfies ParamSpecs;

/** A camera, a shared screen or any other `MediaStream`. Its picture is upright and never mirrored. */
export class Camera extends FrameFeed<CameraEvents> {
  /** The microphone, or the first sound of the stream that it began with. Switching cameras leaves it alone. */
  readonly audioTrack: MediaStreamTrack | undefined;
  private readonly ownsAudio: boolean;
  private readonly releaseMicrophone?: () => void;
  private readonly switcher: Switcher;
  private shown?: TrackFrame;
  /** Whether its pixels can be uploaded again. */
  private isKept = false;
  private timestamp = -Infinity;
  /** Set only while a photo is being described. */
  private photo?: Picture;

  private constructor(connection: Connection, uploading: Uploading, options: SourceOptions) {
    super('Camera', options);
    this.audioTrack = connection.audioTrack;
    this.ownsAudio = !!connection.choice;
    this.releaseMicrophone = this.audioTrack && holdMicrophone();
    this.switcher = new Switcher(connection, uploading, {
      check: (frame) => this.check(frame.init),
      show: (frame) => this.show(frame),
      end: (failure) => this.end(failure),
    });
  }

  /** Asks for a camera, and resolves once its first frame is in the graph. `dispose` releases it. */
  static open(options: CameraOptions = {}): Promise<Camera> {
    const open = async (
      { context: given, audio, videoFrames, ...choice }: Params<typeof OPTIONS>,
      signal?: AbortSignal,
    ): Promise<Camera> => {
      const context = contextOf({ context: given });
      const uploading = uploadingTo(context, videoFrames);
      const release = audio ? holdMicrophone() : undefined;
      const connection = await Connection.open(choice, uploading, { audio }).finally(release);
      let camera: Camera | undefined;
      try {
        camera = new Camera(connection, uploading, { context });
        await camera.switcher.attach(connection, signal);
        return camera;
      } catch (error) {
        connection.close();
        connection.audioTrack?.stop();
        camera?.dispose();
        throw error;
      }
    };
    return slowCall('Camera.open', OPTIONS, options, open, (late) => late.dispose());
  }

  /** Takes a stream or video track that the caller owns. It has no frame until the track gives one. */
  static from(input: LiveInput, options: StreamOptions = {}): Camera {
    const settings = checkOptions('Camera.from', STREAM_OPTIONS, options);
    const context = contextOf(settings);
    const uploading = uploadingTo(context, settings.videoFrames);
    const camera = new Camera(new Connection(input, uploading), uploading, { context });
    void camera.switcher.pump();
    return camera;
  }

  /** The cameras that there are. The browser may not answer until the page is on show. */
  static devices(options: Abortable = {}): Promise<CameraDevice[]> {
    return slowCall('Camera.devices', {}, options, listCameras);
  }

  /** The unfiltered track, for zoom, torch and the like. It changes with `switchTo`, which keeps a camera's `enabled`. */
  get track(): MediaStreamTrack {
    return this.switcher.connection.track;
  }

  /** Which camera it is, as in {@link Camera.devices}. */
  get deviceId(): string | undefined {
    return this.switcher.connection.deviceId;
  }

  /** Most cameras of desktop computers do not say. */
  get facing(): Facing | undefined {
    return this.switcher.connection.facing;
  }

  /**
   * Changes to another camera or stream. The old picture goes on, or at least stays, until the new one's first
   * frame, and also if this rejects. With no `deviceId` or `facing`, a camera that is running stays the one.
   * A later call aborts an earlier one.
   */
  switchTo(source: CameraChoice | LiveInput = {}, options: Abortable = {}): Promise<void> {
    return slowCall('switchTo', {}, options, async (_, signal) => {
      this.checkUsable();
      await this.switcher.switchTo(source, signal).catch((error: unknown) => {
        throw this.disposed ? disposedError(this.name) : error;
      });
    });
  }

  /**
   * Takes a still at the camera's full size, and gives what `node` makes of it. Lengths in pixels grow with
   * it, so it looks like the preview. Displays, streams and recordings never see it.
   */
  takePhoto(node: GraphNode = this, options: Abortable = {}): Promise<Pixels> {
    return slowCall('takePhoto', {}, options, async (_, signal) => {
      this.checkUsable();
      checkNode(node);
      // A model has seen the live frames, and its mask or landmarks would not fit another picture.
      const waitsForModel = postOrder<BaseNode>([node], inputsRead).some((above) => 'preload' in above);
      const still = waitsForModel ? undefined : await largestStill(this.track);
      this.checkUsable();
      const photo = (this.photo = still && (await Picture.load(still, { context: this.context, signal })));
      const reading = readNode(node, {});
      this.photo = undefined;
      const { size, values } = await reading.finally(() => photo?.dispose());
      return { width: size[0], height: size[1], data: new Uint8ClampedArray(values.buffer) };
    });
  }

  /** Releases the camera and the microphone, if it opened them. A stream of the caller's runs on. */
  override dispose(): void {
    super.dispose();
    this.switcher.close();
    if (this.ownsAudio) this.audioTrack?.stop();
    this.releaseMicrophone?.();
    this.shown?.close();
  }

  /** @internal */
  override get needsSnapshot(): boolean {
    return !!this.photo;
  }

  /** @internal A shared screen gives no new frame until something on it moves. */
  override contextRestored(): void {
    // An element lets go of its frame when its track is closed.
    if (this.isKept && (this.shown!.pixels as HTMLVideoElement).videoWidth !== 0)
      this.feedDecoded(this.shown!, this.timestamp);
  }

  /** @internal */
  override freeze(snapshot: Snapshot): Description {
    const image = this.photo?.freeze().image;
    if (!image) return super.freeze(snapshot);
    const fullSize = scaleSize(image.size, this.width / image.size[0] || 1);
    return { image: createStage({ name: 'photo', inputs: { image }, size: image.size, fullSize }) };
  }

  private end(failure: FramepipeError | undefined): void {
    if (failure) this.context.guard(() => this.emit('error', failure) || this.context.report(failure));
    this.context.guard(() => this.emit('ended'));
  }

  private show(frame: TrackFrame): void {
    const before = this.shown;
    // Each track has its own clock, and masks are paired by timestamp, so none may come twice.
    const step = before ? Math.max(frame.timestamp - before.timestamp, 0) || 1000 : 0;
    const timestamp = (this.timestamp = Math.max(frame.timestamp, this.timestamp + step));
    before?.close();
    this.shown = frame;
    // A camera has few buffers, and all its readers stall while they are held. It soon gives another frame.
    const isCopy = frame.pixels instanceof Uint8Array;
    this.isKept = isCopy || !this.switcher.connection.isDevice;
    this.feedDecoded(frame, timestamp);
    this.context.guard(() =>
      this.emit('frame', {
        get image() {
          return frame.image();
        },
        timestamp,
      }),
    );
    if (isCopy || !this.isKept) frame.close();
  }
}
