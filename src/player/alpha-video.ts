import { abortable, type Abortable } from '../base/abort.js';
import {
  contextOf,
  GraphNode,
  type BaseNode,
  type Context,
  type Description,
  type Inputs,
  type SourceEvents,
} from '../core/index.js';
import { FramepipeError } from '../base/errors.js';
import { scaleSize, sizeOf, type Size } from '../base/geometry.js';
import { checkOptions } from '../base/params.js';
import { alphaMask } from '../filters/alpha/alpha-mask.js';
import type { SoundPort } from '../media/sound/sound-port.js';
import { trims } from '../readback/letterbox.js';
import { originals, type Original } from '../readback/originals.js';
import {
  Movie,
  type FramesOptions,
  type MovieDecoder,
  type MovieEvents,
  type MovieInput,
} from '../sources/movie.js';
import type { FramePosition } from '../media/time/playable.js';
import {
  FETCH_OPTION,
  fileSettingsOf,
  SLOTS_OPTION,
  type AlphaVideoOptions,
  type FileSettings,
} from './alpha-video-options.js';
import type { AlphaFraming, SlotInfo, SlotTable } from './formats/metadata.js';
import { identify, type Packing } from './identify.js';
import { drawnInTiles, findLitTiles } from './lit-tiles.js';
import { loadFile, type FileInput, type Loader } from './load.js';
import { locate } from './locate.js';
import { optionsOf } from './options.js';
import { SlotLayer } from './slots/slot-layer.js';
import type { SlotValues } from './slots/slot-value.js';
import { waitAtMost } from './wait.js';

/** What was found in a file. */
export interface AlphaVideoInfo extends Packing {
  /** Of the packed frame. */
  readonly frameSize: Size;
  /** Of the animation. */
  readonly size: Size;
  readonly frameCount: number;
  /** What the caller can fill. */
  readonly slots: readonly SlotInfo[];
  /** What AlphaPlayer's config asks for. It suits a `Display` as it is. */
  readonly framing?: AlphaFraming;
}

/** What an {@link AlphaVideo} emits: a movie's events, and this. Its size is known once it opens, and stays. */
export interface AlphaVideoEvents extends MovieEvents, SourceEvents {
  /** A slot stays empty. Those that failed while opening are in `slotErrors`. */
  sloterror: [error: FramepipeError, name: string];
}

/** The tools that make these files leave them untagged, and mean BT.601 at any size. */
const PACKED_READING = { untaggedColorSpace: { matrix: 'smpte170m' }, squarePixels: false };

/**
 * A movie whose output is a transparent animation, unpacked, with its slots drawn. It plays, seeks and steps as
 * a {@link Movie} does, through members of the same names.
 */
export class AlphaVideo extends GraphNode<AlphaVideoEvents> {
  private readonly mask: GraphNode;
  private readonly slots: SlotLayer;
  private readonly failedSlots = new Map<string, FramepipeError>();
  private readonly cutoff: number | undefined;
  /** Of the frame on show, once a display has asked. */
  private litTiles?: readonly number[];

  private constructor(
    private readonly movie: Movie,
    readonly info: AlphaVideoInfo,
    table: SlotTable,
    { cutoff, choke }: FileSettings,
  ) {
    super('AlphaVideo', 1, movie.context);
    this.cutoff = cutoff;
    const { context } = movie;
    const { colorRect, alphaRect, premultiplied } = info;
    this.mask =
      info.format === 'movie'
        ? movie
        : movie.pipe(alphaMask({ colorRect, alphaRect, premultiplied, cutoff, choke }));
    this.slots = new SlotLayer(table, (name, error) => {
      if (!error) return void this.failedSlots.delete(name);
      this.failedSlots.set(name, error);
      context.guard(() => this.emit('sloterror', error, name));
    });
    this.mask.addTarget(this.slots, 0);
    movie.addTarget(this.slots, 1);
    this.connect(this.slots);

    const placeSlots = (): void => this.slots.showFrame(movie.index, movie.index === movie.frameCount - 1);
    placeSlots();
    movie.on('frame', (position) => {
      placeSlots();
      this.litTiles = undefined;
      this.emit('frame', position);
    });
    movie.on('ended', () => this.emit('ended'));
    movie.on('soundblocked', () => this.emit('soundblocked'));
    movie.on('error', (error) => this.emit('error', error) || context.report(error));
  }

  /** Opens a video, or an AlphaPlayer `config.json` by its URL. It resolves with the first frame in the graph. */
  static async open(source: FileInput, options: AlphaVideoOptions = {}): Promise<AlphaVideo> {
    const { context: wanted, signal, ...rest } = optionsOf('AlphaVideo.open', options);
    const { fetch, ...settings } = fileSettingsOf('AlphaVideo.open', rest, { fetch: FETCH_OPTION });
    const context = contextOf({ context: wanted });
    const load = (file: unknown): Promise<Uint8Array> => loadFile(file, { context, signal, fetch });
    return AlphaVideo.openWith({ context, signal, load }, source, settings);
  }

  /** @internal */
  static openWith(loader: Loader, source: unknown, settings: FileSettings): Promise<AlphaVideo> {
    const { context, signal } = loader;
    const open = async (): Promise<AlphaVideo> => {
      const file = await locate(source, settings, loader);
      const { colorSpace, videoFrames, decoder } = settings;
      const reading = {
        colorSpace,
        videoFrames,
        decoder,
        ...(settings.format !== 'movie' && PACKED_READING),
      };
      const movie = await Movie.open(file.bytes as MovieInput, { context, signal, ...reading }).catch(
        (cause: FramepipeError) => {
          throw new FramepipeError(cause.code, `Could not open ${file.name}. ${cause.message}`, { cause });
        },
      );
      try {
        const { table, ...packing } = await identify(movie, file, settings, signal);
        const info: AlphaVideoInfo = {
          ...packing,
          premultiplied: settings.premultiplied ?? packing.premultiplied,
          frameSize: [movie.width, movie.height],
          size: scaleSize(sizeOf(packing.colorRect), 1),
          frameCount: movie.frameCount,
          slots: table.slots,
          ...(file.metadata?.format === 'alphaplayer' && { framing: file.metadata.framing }),
        };
        const video = new AlphaVideo(movie, Object.freeze(info), table, settings);
        if (settings.slots) await waitAtMost(settings.slotTimeout, video.setSlots(settings.slots));
        return video;
      } catch (error) {
        movie.dispose();
        throw error;
      }
    };
    return abortable(signal, open, (late) => late.dispose());
  }

  override get context(): Context {
    return super.context!;
  }

  get width(): number {
    return this.info.size[0];
  }

  get height(): number {
    return this.info.size[1];
  }

  /** Why each slot that failed is empty, by its name in the file. */
  get slotErrors(): ReadonlyMap<string, FramepipeError> {
    return this.failedSlots;
  }

  /** Changes the slots that are named. It resolves when each is filled or has failed, which is not an error. */
  async setSlots(slots: SlotValues): Promise<void> {
    this.checkUsable();
    checkOptions('setSlots', { slots: SLOTS_OPTION }, { slots: slots ?? null });
    return this.slots.fill(slots);
  }

  // From here on, each member is that of `Movie`.

  get decoder(): MovieDecoder {
    return this.movie.decoder;
  }

  get duration(): number {
    return this.movie.duration;
  }

  get frameCount(): number {
    return this.movie.frameCount;
  }

  get frameRate(): number {
    return this.movie.frameRate;
  }

  get hasAudio(): boolean {
    return this.movie.hasAudio;
  }

  get audioTrack(): MediaStreamTrack | undefined {
    return this.movie.audioTrack;
  }

  get time(): number {
    return this.movie.time;
  }

  get index(): number {
    return this.movie.index;
  }

  get paused(): boolean {
    return this.movie.paused;
  }

  get soundBlocked(): boolean {
    return this.movie.soundBlocked;
  }

  get loop(): boolean {
    return this.movie.loop;
  }

  set loop(loop: boolean) {
    this.movie.loop = loop;
  }

  get playbackRate(): number {
    return this.movie.playbackRate;
  }

  set playbackRate(rate: number) {
    this.movie.playbackRate = rate;
  }

  get volume(): number {
    return this.movie.volume;
  }

  set volume(volume: number) {
    this.movie.volume = volume;
  }

  get muted(): boolean {
    return this.movie.muted;
  }

  set muted(muted: boolean) {
    this.movie.muted = muted;
  }

  play(): Promise<void> {
    return this.movie.play();
  }

  pause(): void {
    this.movie.pause();
  }

  seek(time: number, options?: Abortable): Promise<void> {
    return this.movie.seek(time, options);
  }

  step(count?: number): Promise<void> {
    return this.movie.step(count);
  }

  frames(options?: FramesOptions): AsyncGenerator<FramePosition, void> {
    return this.movie.frames(options);
  }

  /** Nodes that the caller put in its slots live on. */
  override dispose(): void {
    super.dispose();
    for (const part of [this.slots, this.mask, this.movie]) part.dispose();
  }

  /** @internal */
  get soundPort(): SoundPort {
    return this.movie.soundPort;
  }

  /** @internal */
  override get receiver(): BaseNode {
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      'AlphaVideo takes no input. Pipe from it, or call setSlots().',
    );
  }

  /** @internal */
  protected describe([image]: Inputs): Description {
    // A capture may be drawn once the movie has moved on, so only a display goes by the frame on show.
    if (image && this.info.format !== 'movie' && this.context.gpu.device.isSoftware)
      trims.set(image, (picture, background) =>
        picture.name === 'display'
          ? drawnInTiles(picture, image, background, () => this.findLitTiles())
          : picture,
      );
    return { image };
  }

  private findLitTiles(): readonly number[] {
    const frame = (): Original | undefined => originals.get(this.movie.resolve().image!)?.();
    return (this.litTiles ??= findLitTiles(frame(), this.info, this.slots.areas, this.cutoff));
  }
}
