import { createContext, Display, LiveStream } from 'framepipe';

/** Shows each URL's stream as a tile. Call the result to stop. */
export function showWall(canvas: HTMLCanvasElement, urls: string[]) {
  const context = createContext({ canvas });
  const columns = Math.ceil(Math.sqrt(urls.length));
  async function show(url: string, index: number) {
    const [x, y] = [
      (index % columns) / columns,
      Math.floor(index / columns) / columns,
    ];
    const stream = await LiveStream.open(url, { context, muted: index > 0 });
    const tile = stream.pipe(
      new Display(canvas, { viewport: [x, y, 1 / columns, 1 / columns] }),
    );
    // A frozen picture would look live.
    stream.on('state', (state) =>
      state === 'playing' ? stream.pipe(tile) : tile.clear(),
    );
  }
  urls.forEach((url, index) =>
    show(url, index).catch((error) => console.warn(index, error.message)),
  );
  return () => context.dispose();
}
