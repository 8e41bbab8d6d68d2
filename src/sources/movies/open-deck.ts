import type { Context } from '../../core/context.js';
import { FramepipeError } from '../../core/errors.js';
import type { MovieInput, MovieOptions } from '../movie.js';
import type { Deck, DeckHost } from './deck.js';
import { DecoderDeck } from './decoder-deck.js';
import { locateMovie } from './movie-bytes.js';
import { MovieFile } from './movie-file.js';
import { PlatformReader } from './platform-reader.js';

export interface OpenedMovie {
  readonly file: MovieFile;
  deckFor(host: DeckHost): Deck;
}

/** Demuxes a movie and chooses its decoder. */
export async function openMovie(
  input: MovieInput,
  context: Context,
  options: MovieOptions,
): Promise<OpenedMovie> {
  const file = await MovieFile.open(locateMovie(input, await context.adapters.loadMovieFiles?.()), options);
  if (await file.video.canDecode()) {
    const reader = new PlatformReader(file, options.videoFrames === 'whole');
    return { file, deckFor: (host) => new DecoderDeck(file, reader, host) };
  }
  const codec = (await file.video.getCodec()) ?? String(await file.video.getInternalCodecId());
  file.dispose();
  throw new FramepipeError(
    'UNSUPPORTED',
    `${file.name} has ${codec} video, which cannot be decoded here. Convert it to H.264.`,
  );
}
