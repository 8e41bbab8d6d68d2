import {
  EncodedPacketSink,
  Input,
  MATROSKA,
  MP4,
  QTFF,
  WEBM,
  type InputTrack,
  type InputVideoTrack,
} from 'mediabunny';
import { coded, FramepipeError } from '../../base/errors.js';
import type { ColorSpace, FrameOptions } from '../frames/frame-init.js';
import type { MovieFileOptions } from './movie-options.js';
import { editListEnd } from './edit-list.js';
import type { MovieBytes } from './movie-bytes.js';
import { MovieSound } from './movie-sound.js';
import { FrameIndex } from './frame-index.js';

/** WebM and fragmented MP4 have no list of their frames. This much of one is read to make it. */
const SCAN_BYTES = 2 ** 24;
/** 46 hours at 60 frames a second. */
const MAX_FRAMES = 10_000_000;
/** A file that ends this much earlier than its header says was cut. */
const CUT_SECONDS = 0.25;
/** An edit list's times are rounded, often to a 600th of a second. */
const EDIT_ROUNDING = 2e-3;

/** A demuxed movie: its tracks, their timing, and how its frames are to be shown. */
export class MovieFile {
  private objectUrl?: string;

  private constructor(
    private readonly bytes: MovieBytes,
    private readonly input: Input,
    readonly video: InputVideoTrack,
    readonly audio: MovieSound | null,
    /** The tracks' own time at which the movie begins. */
    readonly start: number,
    readonly frameIndex: FrameIndex,
    /** How many seconds of frames an edit list hides before the index's first. */
    readonly hiddenLead: number,
    /** Whether an edit list hides frames after the index's last. */
    readonly isTrimmed: boolean,
    readonly upright: FrameOptions,
  ) {}

  static async open(bytes: MovieBytes, options: MovieFileOptions): Promise<MovieFile> {
    const { name, source } = bytes;
    const input = new Input({ source, formats: [MP4, QTFF, WEBM, MATROSKA] });
    const abort = (): void => input.dispose();
    options.signal?.addEventListener('abort', abort);
    try {
      const video = await videoTrackOf(input, name);
      const { start, frameIndex, isTrimmed } = await scan(input, video, name);
      const audio = await input.getPrimaryAudioTrack();
      const upright = await uprightOf(video, options);
      return new MovieFile(
        bytes,
        input,
        video,
        audio && (await MovieSound.open(bytes, audio, start, await endOf(audio))),
        start,
        frameIndex,
        Math.max(0, -(await video.getFirstTimestamp())),
        isTrimmed,
        upright,
      );
    } catch (cause) {
      input.dispose();
      throw coded(cause, 'DECODE_FAILED', `${name} is damaged or cut short. Copy or download it again.`);
    } finally {
      options.signal?.removeEventListener('abort', abort);
    }
  }

  get name(): string {
    return this.bytes.name;
  }

  /** Where a media element finds the file. */
  mediaUrl(): string {
    const { input } = this.bytes;
    if (typeof input === 'string' || input instanceof URL) return String(input);
    return (this.objectUrl ??= URL.createObjectURL(new Blob([input as BlobPart])));
  }

  /** Call once the frames have run out. It throws if the file promised more. */
  async checkWhole(): Promise<void> {
    const { input } = this;
    const promised = (await input.getDurationFromMetadata()) ?? 0;
    const hasLastFrame = (await this.video.computeDurationOrNull()) !== null;
    if (hasLastFrame && promised - (await input.computeDuration()) < CUT_SECONDS) return;
    throw new FramepipeError(
      'DECODE_FAILED',
      `${this.name} is cut short at ${this.frameIndex.duration.toFixed(2)} s. Copy or download it again.`,
    );
  }

  dispose(): void {
    this.input.dispose();
    if (this.objectUrl) URL.revokeObjectURL(this.objectUrl);
  }
}

async function videoTrackOf(input: Input, name: string): Promise<InputVideoTrack> {
  const refusal = (fault: string): FramepipeError =>
    new FramepipeError(
      'DECODE_FAILED',
      `${name} ${fault}. Use a whole MP4, MOV, WebM or Matroska file with a picture.`,
    );
  const readable = await input.canRead().catch((cause: unknown) => {
    throw coded(cause, 'LOAD_FAILED', `${name} could not be read. Check the path or address.`);
  });
  if (!readable) throw refusal((await input.source.getSizeOrNull()) === 0 ? 'is empty' : 'is not a movie');
  const track = await input.getPrimaryVideoTrack();
  if (track) return track;
  throw refusal('has no video');
}

/** The track's own time at which an edit list ends it, or else Infinity. */
async function endOf({ input, id }: InputTrack): Promise<number> {
  const format = await input.getFormat();
  return format === MP4 || format === QTFF ? editListEnd(input.source, id) : Infinity;
}

/** Lists the frames without decoding them. Those that an edit list hides, at either end, are left out. */
async function scan(
  input: Input,
  track: InputVideoTrack,
  name: string,
): Promise<{ start: number; frameIndex: FrameIndex; isTrimmed: boolean }> {
  const limit = await endOf(track);
  const packets = new EncodedPacketSink(track);
  const options = { metadataOnly: true };
  const starts = new Set<number>();
  // Listing frames never lets a timer run, so a damaged index must not be believed.
  const fileBytes = (await input.source.getSizeOrNull()) ?? Infinity;
  let [end, bytesRead, count] = [0, 0, 0];
  let packet = await packets.getFirstPacket(options);
  const stopCounting = input.source.on('read', (range) => (bytesRead += range.end - range.start));
  // Stopping anywhere but before a key frame would leave holes where frames are reordered.
  const isEnough = (): boolean => bytesRead > SCAN_BYTES && packet!.type === 'key' && starts.size > 1;
  for (; packet && !isEnough(); packet = await packets.getNextPacket(packet, options)) {
    if (++count > fileBytes) throw new RangeError('Its index lists more frames than it has bytes.');
    if (count > MAX_FRAMES)
      throw new FramepipeError('TOO_LARGE', `${name} has over ${MAX_FRAMES} frames. Cut it into parts.`);
    const { timestamp, duration } = packet;
    const isShown = (timestamp >= 0 || timestamp + duration > 1e-6) && timestamp < limit - EDIT_ROUNDING;
    if (isShown) starts.add(Math.max(0, timestamp));
    end = Math.max(end, timestamp + duration);
  }
  stopCounting();
  if (!starts.size)
    throw new FramepipeError(
      'DECODE_FAILED',
      `${name} is cut short, before its first frame. Copy or download it again.`,
    );

  const times = Float64Array.from(starts).sort();
  const start = times[0]!;
  if (packet) end = Math.max(end, await track.computeDuration());
  // A recorder's last frame often has no duration. It gets the mean of the others'.
  else if (end <= times.at(-1)!) end += (end - start) / (times.length - 1) || 1 / 30;
  const isTrimmed = limit < end - EDIT_ROUNDING;
  return {
    start,
    isTrimmed,
    frameIndex: new FrameIndex(
      times.map((time) => time - start),
      (isTrimmed ? limit : end) - start,
      !packet,
    ),
  };
}

async function uprightOf(track: InputVideoTrack, options: MovieFileOptions): Promise<FrameOptions> {
  const rotation = await track.getRotation();
  const size =
    options.squarePixels === false
      ? [await track.getCodedWidth(), await track.getCodedHeight()]
      : [await track.getSquarePixelWidth(), await track.getSquarePixelHeight()];
  const [displayWidth, displayHeight] = rotation % 180 ? size.reverse() : size;
  const colorSpace = mergeTags(options.colorSpace, await track.getColorSpace(), options.untaggedColorSpace);
  return { rotation, flip: await track.getFlip(), displayWidth, displayHeight, colorSpace };
}

/** The first value of each tag. One that nobody gives is null, so that a decoder's own guess is not used. */
function mergeTags(...spaces: (ColorSpace | undefined)[]): ColorSpace {
  const first = <Tag extends keyof ColorSpace>(tag: Tag): ColorSpace[Tag] | null =>
    spaces.find((space) => (space?.[tag] ?? null) !== null)?.[tag] ?? null;
  return {
    matrix: first('matrix'),
    fullRange: first('fullRange'),
    primaries: first('primaries'),
    transfer: first('transfer'),
  };
}
