import { coded, FramepipeError } from '../../base/errors.js';
import type { Adapters, MovieFiles } from '../adapters.js';
import { runsInBlobWorker } from '../blob-worker.js';
import { isRefusal } from '../decode/decoder-errors.js';
import type { MovieBackend, BackendHost } from './backend.js';
import { DecoderBackend } from './decoder-backend.js';
import { keepsAlphaRange } from './decoder-repairs.js';
import { ElementBackend, elementPlays } from './element-backend.js';
import { locateMovie } from './movie-bytes.js';
import { MovieFile } from './movie-file.js';
import type { MovieDecoder, MovieInput, MovieFileOptions } from './movie-options.js';
import { PlatformReader } from './platform-reader.js';

type BackendMaker = (host: BackendHost) => MovieBackend;

/** What a movie is opened for. */
export interface Platform {
  readonly adapters: Adapters;
  /** The most pixels that a frame may have on a side. */
  readonly maxSize: number;
}

export interface OpenedMovie {
  readonly file: MovieFile;
  readonly decoder: MovieDecoder;
  readonly backendFor: BackendMaker;
}

/** In order of preference. Each gives nothing if it cannot decode the file. */
const DECODERS: Record<
  MovieDecoder,
  (
    file: MovieFile,
    options: MovieFileOptions,
    files: MovieFiles | undefined,
  ) => Promise<BackendMaker | undefined>
> = {
  async native(file, { videoFrames, decoder }, files) {
    // Chromium writes tiny H.264 as level 1b and then refuses that name. Level 1.1 holds all of it.
    const config = await file.video.getDecoderConfig();
    if (config) config.codec = config.codec.replace(/^(avc\d\.\w{4})09$/, (_, start: string) => `${start}0b`);
    if (!(await file.video.canDecode())) return;
    // WebCodecs gives VP9's colour and alpha apart, and mediabunny joins them in a `blob:` worker.
    const needsWorker = 'VideoDecoder' in globalThis && (await file.video.canBeTransparent());
    if (needsWorker && !(await runsInBlobWorker())) return;
    if (needsWorker && !decoder && (await elementPlays(file)) && !(await keepsAlphaRange(file.video))) return;
    return (host) => new DecoderBackend(file, new PlatformReader(file, videoFrames === 'whole', files), host);
  },
  async element(file, { decoder }) {
    // Firefox's <video> plays the frames that an edit list hides, so it is not used while there is another way.
    if (!decoder && file.hiddenLead && (await file.video.getCodec()) === 'hevc') return;
    if (await elementPlays(file)) return (host) => new ElementBackend(file, host);
  },
  async wasm(file) {
    if ((await file.video.getCodec()) !== 'hevc') return;
    const { WasmReader } = await import('./wasm-reader.js');
    const config = (await file.video.getDecoderConfig())!;
    return (host) => new DecoderBackend(file, new WasmReader(file, config), host);
  },
};

/** Demuxes a movie, chooses its decoder, and has `begin` decode the first frame. */
export async function openMovie<Result>(
  input: MovieInput,
  platform: Platform,
  options: MovieFileOptions,
  begin: (opened: OpenedMovie) => Promise<Result>,
  decoders = options.decoder ? [options.decoder] : (Object.keys(DECODERS) as MovieDecoder[]),
): Promise<Result> {
  const opened = await choose(input, platform, options, decoders);
  return begin(opened).catch((error: FramepipeError) => {
    opened.file.dispose();
    if (opened.decoder !== 'native' || !isRefusal(error.cause)) throw error;
    return openMovie(input, platform, options, begin, decoders.slice(1));
  });
}

async function choose(
  input: MovieInput,
  platform: Platform,
  options: MovieFileOptions,
  decoders: readonly MovieDecoder[],
): Promise<OpenedMovie> {
  const files = await platform.adapters.loadMovieFiles?.();
  const file = await MovieFile.open(locateMovie(input, files), options);
  try {
    // The first frame would be refused too, but only once a decoder had taken the memory for several.
    const size = [await file.video.getCodedWidth(), await file.video.getCodedHeight()];
    const limit = platform.maxSize;
    if (Math.max(...size) > limit) {
      throw new FramepipeError(
        'TOO_LARGE',
        `${file.name} is ${size.join('×')}, over this GPU's limit of ${limit} pixels a side. Scale it down.`,
      );
    }
    for (const decoder of decoders) {
      const backendFor = await DECODERS[decoder](file, options, files);
      if (backendFor) return { file, decoder, backendFor };
    }
    const codec = (await file.video.getCodec()) ?? String(await file.video.getInternalCodecId());
    const who = options.decoder ? `the ${options.decoder} decoder cannot decode` : 'nothing can decode';
    throw new FramepipeError(
      'UNSUPPORTED',
      `${file.name} has ${codec} video, which ${who} here. Convert it to H.264.`,
    );
  } catch (cause) {
    file.dispose();
    throw coded(cause, 'DECODE_FAILED', `${file.name} has a damaged header. Check that the file is whole.`);
  }
}
