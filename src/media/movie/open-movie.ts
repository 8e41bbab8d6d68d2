import { coded, FramepipeError } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { animationFormatOf } from '../animated/format.js';
import { Refusal } from '../decode/decoder-errors.js';
import type { Decoding } from '../decode/driver.js';
import { decodingBy, type DecodingOptions } from '../decoders.js';
import { hasYuvPlanes } from '../frames/drawables.js';
import { isH265 } from '../h265/packet-units.js';
import { BackendChain, type Candidate } from './backend-chain.js';
import type { BackendHost } from './backend.js';
import { DecoderBackend } from './decoder-backend.js';
import { ElementBackend, elementPlays } from './element-backend.js';
import { FrameReader } from './frame-reader.js';
import { locateMovie, type MovieBytes } from './movie-bytes.js';
import { MovieFile } from './movie-file.js';
import type { MovieFileOptions, MovieInput } from './movie-options.js';
import type { OpenedMovie, Platform } from './opened-movie.js';
import { remuxRecording } from './stream-recording.js';

/** Opens a file by what its first bytes say that it is. */
export async function openMovie(
  input: MovieInput,
  platform: Platform,
  options: MovieFileOptions,
): Promise<OpenedMovie> {
  const bytes = locateMovie(input, platform.adapters, options.stallTimeout);
  const close = (): void => bytes.reader.close?.();
  options.signal?.addEventListener('abort', close);
  try {
    const remuxed = await remuxRecording(bytes, platform.adapters, options.signal);
    if (remuxed) {
      close();
      return await openVideo({ ...locateMovie(remuxed, {}), name: bytes.name }, platform, options);
    }
    const format = await animationFormatOf(bytes.reader);
    if (!format) return await openVideo(bytes, platform, options);
    if ((options.decoder ?? 'native') !== 'native')
      throw new FramepipeError(
        'UNSUPPORTED',
        `${bytes.name} is a ${format}, which no video decoder reads. Leave out { decoder }.`,
      );
    const { openAnimation } = await lazy('animated pictures', import('./open-animation.js'));
    return await openAnimation(bytes, format, platform).finally(close);
  } catch (cause) {
    close();
    throw coded(cause, 'LOAD_FAILED', `${bytes.name} could not be read. Check the path or address.`);
  } finally {
    options.signal?.removeEventListener('abort', close);
  }
}

/** Demuxes a movie. Its decoder is chosen when the first frame is asked for. */
async function openVideo(
  bytes: MovieBytes,
  { adapters, maxSize, target }: Platform,
  options: MovieFileOptions,
): Promise<OpenedMovie> {
  const files = await adapters.loadMovieFiles?.();
  const file = await MovieFile.open(bytes, options);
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
