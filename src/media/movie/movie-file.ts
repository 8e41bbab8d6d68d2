import { Input, MATROSKA, MP4, QTFF, WEBM, type InputVideoTrack } from 'mediabunny';
import { coded, FramepipeError } from '../../base/errors.js';
import type { StreamFormat } from '../decode/stream.js';
import type { FrameOptions } from '../frames/frame-init.js';
import { isBytes } from '../frames/planes.js';
import { readMp4Header, type Mp4Header, type Mp4Track, type SampleDescription } from '../mp4/header.js';
import type { FileData } from '../media-url.js';
import { FileSound } from '../sound/file-sound.js';
import { isCutShort } from './cut-short.js';
import { editsOf } from './edit-list.js';
import { elementShowsHidden, lengthened } from './element-trim.js';
import { formatOf } from './formats.js';
import type { FrameIndex } from './frame-index.js';
import { sourceOf, type MovieBytes } from './movie-bytes.js';
import type { MovieFileOptions } from './movie-options.js';
import { PictureTrack, type FormatRun } from './picture-track.js';
import { applyEdits, type PictureEdit } from './scan.js';

/** WebM and fragmented MP4 have no list of their frames. This much of one is read to make it. */
const SCAN_BYTES = 2 ** 24;
/** Each costs a reading of the file's index. */
const MAX_DESCRIPTIONS = 100;

/** A demuxed movie: its tracks, their timing, and how its frames are to be shown. */
export class MovieFile {
  private isCut?: boolean;

  private constructor(
    private readonly bytes: MovieBytes,
    private readonly header: Mp4Header | undefined,
    readonly video: InputVideoTrack,
    readonly picture: PictureTrack,
    readonly audio: FileSound | null,
    /** The file's own time at which the movie begins. */
    readonly start: number,
    readonly edits: readonly PictureEdit[],
    readonly frameIndex: FrameIndex,
  ) {}

  static async open(bytes: MovieBytes, options: MovieFileOptions): Promise<MovieFile> {
    const { name, reader } = bytes;
    const abort = (): void => reader.close?.();
    options.signal?.addEventListener('abort', abort);
    try {
      const header = await readMp4Header(reader).catch((cause: unknown) => {
        throw coded(cause, 'LOAD_FAILED', `${name} could not be read. Check the path or address.`);
      });
      const video = await videoTrackOf(demux(bytes, header), name);
      const runs = await formatRunsOf(video, bytes, header, options);
      const picture = await PictureTrack.open(
        video,
        runs,
        name,
        isBytes(bytes.input) ? Infinity : SCAN_BYTES,
      );
      const timing = applyEdits(picture.scan, editsOf(header, video.id), name);
      if (!timing) throw cutShort(name, ', before its first frame');
      const { start, edits, frameIndex } = timing;
      const audio = await video.input.getPrimaryAudioTrack();
      const sound =
        audio &&
        (await FileSound.open(bytes, audio, {
          edits: editsOf(header, audio.id).map((edit) => ({ ...edit, at: edit.at - start })),
          duration: frameIndex.duration,
        }));
      return new MovieFile(bytes, header, video, picture, sound, start, edits, frameIndex);
    } catch (cause) {
      abort();
      throw coded(cause, 'DECODE_FAILED', `${name} is damaged or cut short. Copy or download it again.`);
    } finally {
      options.signal?.removeEventListener('abort', abort);
    }
  }

  get name(): string {
    return this.bytes.name;
  }

  /** Of its first frames. */
  get format(): StreamFormat {
    return this.picture.runs[0]!.format;
  }

  /** For a remote file: how many seconds its server may stay silent. */
  get stallTimeout(): number | undefined {
    return this.bytes.reader.timeout;
  }

  get upright(): FrameOptions {
    return this.format.presentation;
  }

  /** How many seconds of frames an edit list hides before the first. */
  get hiddenLead(): number {
    return Math.max(0, -this.picture.scan.times[0]!);
  }

  /** What a `<video>` is to play, and by how many seconds its clock is then ahead of the file's. */
  async forElement(): Promise<{ data: FileData; lead: number }> {
    const { bytes, header, hiddenLead: lead } = this;
    if (!header || !lead || !(await elementShowsHidden()))
      return { data: (await bytes.whole) ?? bytes.input, lead: 0 };
    return { data: await lengthened(bytes.reader, header, lead, bytes.name), lead };
  }

  /** Call once the frames have run out. It throws if the file promised more. */
  async checkWhole(): Promise<void> {
    const { bytes, header, video, picture } = this;
    // What is missing then lies past where an edit list ends the movie.
    if (this.edits.every(({ to }) => to < picture.scan.times.at(-1)!)) return;
    this.isCut ??= await isCutShort(bytes.reader, header, video, picture.scan);
    if (this.isCut) throw cutShort(this.name, ` at ${this.frameIndex.duration.toFixed(2)} s`);
  }

  /** Fails the reads that are waiting for a server. */
  interrupt(): void {
    this.bytes.reader.interrupt?.();
  }

  dispose(): void {
    const close = (): void => {
      this.video.input.dispose();
      this.bytes.reader.close?.();
    };
    // A writer may still be reading the sound of frames that it has drawn.
    if (this.audio) this.audio.dispose(close);
    else close();
  }
}

/** The demuxer knows one sample description for each track. It is shown `chosen`, and of other tracks the first. */
function demux(bytes: MovieBytes, header: Mp4Header | undefined, chosen?: SampleDescription): Input {
  const patchesOf = ({ patches, descriptions }: Mp4Track): Mp4Track['patches'] => {
    const description = descriptions.find((each) => each === chosen) ?? descriptions[0];
    return [...patches, ...(description?.patches ?? [])];
  };
  const source = sourceOf(bytes, header?.tracks.flatMap(patchesOf) ?? []);
  return new Input({ source, formats: [MP4, QTFF, WEBM, MATROSKA] });
}

async function videoTrackOf(input: Input, name: string): Promise<InputVideoTrack> {
  const refusal = (fault: string): FramepipeError =>
    new FramepipeError(
      'DECODE_FAILED',
      `${name} ${fault}. Use a whole MP4, MOV, WebM or Matroska file with a picture.`,
    );
  if (!(await input.canRead())) throw refusal((await input.source.getSize()) ? 'is not a movie' : 'is empty');
  const track = await input.getPrimaryVideoTrack();
  if (track) return track;
  throw refusal('has no video');
}

/** Clips that were joined without being encoded again each keep a description of their own. */
async function formatRunsOf(
  video: InputVideoTrack,
  bytes: MovieBytes,
  header: Mp4Header | undefined,
  options: MovieFileOptions,
): Promise<FormatRun[]> {
  const { descriptions = [], descriptionRuns = [] } = header?.tracks.find(({ id }) => id === video.id) ?? {};
  const [first] = descriptions;
  const count = new Set(descriptions).size;
  if (count > (header?.isFragmented ? 1 : MAX_DESCRIPTIONS)) {
    const message = `${bytes.name} joins ${count} clips that are encoded differently. Encode it again as one.`;
    throw new FramepipeError('UNSUPPORTED', message);
  }
  const formats = new Map([[first, await formatOf(video, options, first?.matrixCode)]]);
  for (const description of descriptions) {
    if (formats.has(description)) continue;
    const input = demux(bytes, header, description);
    formats.set(
      description,
      await formatOf(await videoTrackOf(input, bytes.name), options, description.matrixCode),
    );
    input.dispose();
  }
  const runs = descriptionRuns.length ? descriptionRuns : [{ sample: 0, description: first }];
  return runs.map(({ sample, description }) => ({ sample, format: formats.get(description)! }));
}

function cutShort(name: string, where: string): FramepipeError {
  return new FramepipeError('DECODE_FAILED', `${name} is cut short${where}. Copy or download it again.`);
}
