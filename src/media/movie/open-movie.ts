import { FramepipeError } from '../../base/errors.js';
import type { Adapters } from '../adapters.js';
import { Refusal } from '../decode/decoder-errors.js';
import type { Decoding } from '../decode/driver.js';
import { decodingBy, type DecodingOptions } from '../decoders.js';
import { hasYuvPlanes } from '../frames/drawables.js';
import type { UploadTarget } from '../frames/upload-target.js';
import { isH265 } from '../h265/packet-units.js';
import { BackendChain, type Candidate } from './backend-chain.js';
import type { BackendHost } from './backend.js';
import { DecoderBackend } from './decoder-backend.js';
import { ElementBackend, elementPlays } from './element-backend.js';
import { FrameReader } from './frame-reader.js';
import { locateMovie } from './movie-bytes.js';
import { MovieFile } from './movie-file.js';
import type { MovieFileOptions, MovieInput } from './movie-options.js';

/** What a movie is opened for. */
export interface Platform {
  readonly adapters: Adapters;
  /** The most pixels that a frame may have on a side. */
  readonly maxSize: number;
  readonly target: UploadTarget;
}

export interface OpenedMovie {
  readonly file: MovieFile;
  readonly backendFor: (host: BackendHost) => BackendChain;
}

/** Demuxes a movie. Its decoder is chosen when the first frame is asked for. */
export async function openMovie(
  input: MovieInput,
  { adapters, maxSize, target }: Platform,
  options: MovieFileOptions,
): Promise<OpenedMovie> {
  const files = await adapters.loadMovieFiles?.();
  const file = await MovieFile.open(locateMovie(input, files, options.stallTimeout), options);
  // The first frame would be refused too, but only once a decoder had taken the memory for several.
  for (const { format } of file.picture.runs) {
    const size = [format.config.codedWidth!, format.config.codedHeight!];
    if (Math.max(...size) <= maxSize) continue;
    file.dispose();
    throw new FramepipeError(
      'TOO_LARGE',
      `${file.name} is ${size.join('×')}, over this GPU's limit of ${maxSize} pixels a side. Scale it down.`,
    );
  }
  const { decoder, videoFrames = 'auto' } = options;
  const uploading = { target, videoFrames };
  const who = decoder && `${typeof decoder === 'string' ? `the ${decoder}` : 'your'} decoder cannot decode`;
  const codec = (await file.video.getCodec()) ?? String(await file.video.getInternalCodecId());
  return {
    file,
    backendFor: (host) =>
      new BackendChain(candidatesFor(file, host, { decoder, uploading, native: files?.Decoder }), (refusal) =>
        refusal.explain(file.name, codec, who),
      ),
  };
}

/** In order of preference. */
function candidatesFor(
  file: MovieFile,
  host: BackendHost,
  { decoder, uploading, native }: Omit<DecodingOptions, 'decoder'> & Pick<MovieFileOptions, 'decoder'>,
): Candidate[] {
  const decodedBy = (
    decoder: NonNullable<DecodingOptions['decoder']>,
    adapt = (same: Decoding) => same,
  ): Candidate => ({
    name: typeof decoder === 'string' ? decoder : 'custom',
    create: () =>
      new DecoderBackend(
        file,
        new FrameReader(file, adapt(decodingBy({ decoder, uploading, native }))),
        host,
      ),
  });
  const element: Candidate = {
    name: 'element',
    create() {
      if (!elementPlays(file)) throw new Refusal();
      return ElementBackend.for(file, host, uploading);
    },
  };
  if (decoder) return [decoder === 'element' ? element : decodedBy(decoder)];
  const { config, hasAlphaStream, alphaRecord } = file.format;
  const first = decodedBy(
    'native',
    alphaRecord || (hasAlphaStream && elementPlays(file)) ? withPlanesOnly : undefined,
  );
  // Firefox's <video> needs a copy of the whole file to follow a trim, and fails where clips are joined.
  return (file.hiddenLead || file.picture.runs.length > 1) && isH265(config)
    ? [first, decodedBy('wasm'), element]
    : [first, element, decodedBy('wasm')];
}

/** A decoder that converts an alpha stream to RGB clips its faintest and strongest levels. */
function withPlanesOnly(decoding: Decoding): Decoding {
  return {
    ...decoding,
    importerFor(format) {
      const importFrame = decoding.importerFor(format);
      return (frame, options) => {
        if (hasYuvPlanes(frame)) return importFrame(frame, options);
        frame.close();
        throw new Refusal();
      };
    },
  };
}
