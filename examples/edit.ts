import { keyframes, Movie, Sound, TextSource, Timeline } from 'framepipe';
import type { Context, MovieInput } from 'framepipe';

export async function edit(files: MovieInput[], context?: Context) {
  const open = (file: MovieInput) => Movie.open(file, { context });
  const [film, tv, phone, gif] = await Promise.all(files.slice(0, 4).map(open));
  const music = await Sound.open(files[4]!, { context });
  const title = new TextSource({ text: 'Summer', context });
  const x = keyframes([
    { time: 0, value: 0 },
    { time: 2, value: 560 },
  ]);

  const timeline = new Timeline({ width: 640, height: 360, context });
  timeline.add(film!, { from: 0.5, to: 1.5 }); // 24 fps
  timeline.add(tv!, { to: 1, transition: { duration: 0.2 } }); // 25 fps
  const slide = { type: 'slide', duration: 0.2 } as const;
  timeline.add(phone!, { speed: 2, transition: slide }); // 30 fps
  timeline.add(title, { at: 0.2, duration: 1, fadeIn: 0.3, fadeOut: 0.3 });
  timeline.add(gif!, { loop: true, x, y: 280, width: 80 });
  timeline.add(music, { loop: true, volume: 0.4, fadeOut: 0.5 });
  return timeline;
}
