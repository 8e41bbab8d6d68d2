import type { SoundPort } from './sound-port.js';

/** Anything with sound: a movie, a gift, a `GiftPlayer`, a `Sound`, a `Mixer` or a camera. */
export interface Audible {
  /** Its live sound, if it has any. */
  readonly audioTrack: MediaStreamTrack | undefined;
}

/** Whatever has a sound track, or is one. Of a stream, the first that has not ended is used. */
export type SoundSource = Audible | MediaStream | MediaStreamTrack;

export function portOf(source: unknown): SoundPort | undefined {
  return (source as { soundPort?: SoundPort } | undefined)?.soundPort;
}

/** By its shape, so that no getter makes a track that nobody will use. */
export function isSoundSource(value: unknown): value is SoundSource {
  const source = Object(value) as { kind?: unknown };
  return 'audioTrack' in source || 'getAudioTracks' in source || source.kind === 'audio';
}

/** The source's live track, unless it has none or that has ended. */
export function liveTrackOf(source: SoundSource): MediaStreamTrack | undefined {
  const tracks =
    'audioTrack' in source
      ? [source.audioTrack]
      : 'getAudioTracks' in source
        ? source.getAudioTracks()
        : [source];
  return tracks.find((track) => track?.readyState === 'live');
}
