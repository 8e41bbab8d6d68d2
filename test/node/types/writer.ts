// Compiled with the manual's samples, and never run.
import * as fp from 'framepipe';

declare const some: { movie: fp.Movie; sound: fp.Sound; mixer: fp.Mixer; camera: fp.Camera; clock: fp.Clock };

export const toPath: fp.MovieWriter = new fp.MovieWriter({ to: 'a.mp4' });
export const blob: Promise<Blob> = new fp.MovieWriter().finish();
export const fromOptions: Promise<Blob> = new fp.MovieWriter({ frameRate: 30 }).transcode(some.clock);
// @ts-expect-error A movie that goes to a path gives no Blob.
export const none: Promise<Blob> = new fp.MovieWriter({ to: 'a.mp4' }).finish();

const frames = { duration: 1, frames: () => some.movie.frames() };
// @ts-expect-error It has no sound.
void new fp.MovieWriter({ audio: frames });
// @ts-expect-error Nor has a clock.
void new fp.MovieWriter({ audio: some.clock });
// @ts-expect-error It has no transport.
void toPath.transcode(frames);
// @ts-expect-error There is no such option.
void toPath.transcode(some.movie, { start: 1 });

for (const audio of [some.movie, some.sound, some.mixer, some.camera]) {
  void new fp.MovieWriter({ audio });
  some.mixer.add(audio, { transition: new fp.Transition({ width: 2, height: 2 }) });
}
// @ts-expect-error A sound has no picture.
new fp.Scene({ width: 2, height: 2 }).add(some.sound);
