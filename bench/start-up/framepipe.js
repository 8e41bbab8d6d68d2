import { createContext, Display, Picture } from 'framepipe';
import { sepia } from 'framepipe/filters';

export default async function show(picture, canvas) {
  const context = createContext({ canvas });
  (await Picture.load(picture, { context })).pipe(sepia()).pipe(new Display(canvas));
  context.render();
  return canvas;
}
