import { createContext, Display, H265Source } from 'framepipe';

/** Shows each socket's stream as a tile. Call the result to stop. */
export function showWall(canvas: HTMLCanvasElement, sockets: WebSocket[]) {
  const context = createContext({ canvas });
  const columns = Math.ceil(Math.sqrt(sockets.length));
  const side = 1 / columns;

  sockets.forEach((socket, index) => {
    const x = (index % columns) * side;
    const y = Math.floor(index / columns) * side;
    const source = new H265Source({ context, wholePictures: true });
    const tile = new Display(canvas, { viewport: [x, y, side, side] });
    source.pipe(tile);

    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }) => source.push(data);
    socket.onclose = () => tile.clear(); // a frozen picture would look live
    source.on('skip', () => socket.send('key frame'));
    source.on('error', (error) => console.warn(index, error.message));
  });

  return () => {
    for (const socket of sockets) socket.onmessage = socket.onclose = null;
    context.dispose();
  };
}
