import type { StreamFormat } from '../../decode/stream.js';
import type { PicturePacket, SoundPacket } from '../packets.js';

/** The most that is held in memory to make files of. */
export const MAX_RECORDED_BYTES = 2 ** 30;

/** Packets that one file can hold. The first picture is a key picture. */
export interface Take {
  readonly pictures: PicturePacket[];
  readonly sounds: SoundPacket[];
}

/** Divides packets wherever the picture stops being `isAlike`, and at the first key picture after the sound changes. */
export function divide(
  { pictures, sounds }: Take,
  isAlike: (a: StreamFormat, b: StreamFormat) => boolean,
): Take[] {
  const takes: Take[] = [];
  let next = 0;
  const takeSounds = (before: number): void => {
    const taken = takes.at(-1)?.sounds;
    for (let sound; (sound = sounds[next]) && sound.time < before; next++)
      if (sound.format === (taken?.[0] ?? sound).format) taken?.push(sound);
  };
  for (const picture of pictures) {
    const take = takes.at(-1);
    if (picture.type === 'key') {
      takeSounds(picture.time);
      const soundChanges = take?.sounds[0] && sounds[next] && sounds[next]!.format !== take.sounds[0].format;
      if (!take || soundChanges || !isAlike(take.pictures[0]!.format, picture.format))
        takes.push({ pictures: [], sounds: [] });
    }
    const current = takes.at(-1)?.pictures;
    if (picture.time >= (current?.[0] ?? picture).time) current?.push(picture);
  }
  takeSounds(Infinity);
  return takes;
}
