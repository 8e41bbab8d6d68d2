// A gift with slots over a playing movie. It runs in a frame of its own, after a profile.
import { capture, createContext, Display, Movie, Scene } from 'framepipe';
import { AlphaVideo } from 'framepipe/player';

const ended = (video) => new Promise((resolve, reject) => video.once('ended', resolve).once('error', reject));

/** Plays both to their ends, and gives the picture at each of `times` and after that. */
export async function run({ movieFile, giftFile, slots, times }) {
  const errors = [];
  const context = createContext().on('error', (error) => errors.push(error.message));
  try {
    const movie = await Movie.open(new Blob([movieFile]), { context });
    const gift = await AlphaVideo.open(new Blob([giftFile]), { context, slots });
    const scene = new Scene({ context, width: gift.width, height: gift.height });
    scene.add(movie, { width: gift.width, height: gift.height, fit: 'cover' });
    scene.add(gift);
    scene.pipe(new Display(document.body.appendChild(document.createElement('canvas'))));

    const pictures = [];
    for (const time of times) {
      await Promise.all([movie.seek(time), gift.seek(time)]);
      pictures.push(await capture(scene));
    }
    await Promise.all([movie.seek(0), gift.seek(0)]);
    let frames = 0;
    for (const video of [movie, gift]) video.on('frame', () => frames++);
    const before = globalThis.readbacks?.length;
    await Promise.all([ended(movie), ended(gift), movie.play(), gift.play()]);
    const readbacks = globalThis.readbacks?.slice(before);
    pictures.push(await capture(scene));
    return {
      ...{ pictures, frames, readbacks, errors },
      decoders: [movie.decoder, gift.decoder],
      framesLeft: [movie, gift].map(({ index, frameCount }) => frameCount - 1 - index),
      slotErrors: [...gift.slotErrors.values()].map(({ message }) => message),
    };
  } finally {
    context.dispose();
  }
}
