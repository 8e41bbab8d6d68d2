import { Mixer, Sound, unlockAudio, type SoundSource } from 'framepipe';
import { titleOf, voiceOf, type Asset } from './assets.js';

export interface SoundChoice {
  /** The clips and streams that are heard. */
  readonly heard: readonly Asset[];
  /** It loops under them. */
  readonly music?: File;
  readonly microphone: boolean;
  /** A sound that fails is left out, and the export goes on. */
  readonly onWarning: (text: string) => void;
}

/** Gives `write` the mix, or nothing if that would be empty. */
export async function withSound(
  { heard, music, microphone, onWarning }: SoundChoice,
  isLive: boolean,
  write: (audio: SoundSource | undefined) => Promise<Blob>,
): Promise<Blob> {
  if (isLive) void unlockAudio();
  const names = new Map<SoundSource, string>(heard.map((asset) => [voiceOf(asset)!, titleOf(asset.spec)]));
  const mixer = new Mixer().on('error', ({ message }, { source }) =>
    onWarning(`Some of the sound of ${names.get(source as SoundSource)} is missing. ${message}`),
  );
  let song: Sound | undefined;
  let track: MediaStreamTrack | undefined;
  try {
    if (music) names.set((song = await openMusic(music)), music.name);
    if (microphone) names.set((track = await openMicrophone()), 'the microphone');
    // By itself, a microphone is kept in better step than through a mixer.
    if (names.size === (track ? 1 : 0)) return await write(track);
    for (const source of names.keys()) mixer.add(source);
    if (isLive) await song?.play();
    return await write(mixer);
  } finally {
    mixer.dispose();
    song?.dispose();
    track?.stop();
  }
}

async function openMusic(file: File): Promise<Sound> {
  const song = await Sound.open(file);
  song.loop = song.muted = true;
  return song;
}

async function openMicrophone(): Promise<MediaStreamTrack> {
  try {
    return (await navigator.mediaDevices.getUserMedia({ audio: true })).getAudioTracks()[0]!;
  } catch (cause) {
    const problem = (cause as Error).message.replace(/\.$/, '');
    throw new Error(`The microphone did not open: ${problem}. Allow it, or record without it.`, { cause });
  }
}
