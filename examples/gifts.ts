import { createContext } from 'framepipe';
import { GiftPlayer, type Gift } from 'framepipe/player';

interface GiftMessage {
  url: string;
  price: number;
  user: { id: string; name: string; photoUrl: string };
}

/** Plays the gifts that a socket announces. Call the result to stop. */
export function showGifts(canvas: HTMLCanvasElement, socket: WebSocket) {
  const context = createContext({ canvas });
  const player = new GiftPlayer(canvas, { context });

  const showCount = ({ video, count }: Gift) =>
    video?.setSlots({ count: `×${count}` });
  player.on('start', showCount).on('merge', showCount);

  socket.onmessage = async ({ data }) => {
    const { url, price, user } = JSON.parse(data) as GiftMessage;
    const { outcome, error } = await player.play(url, {
      slots: { avatar: user.photoUrl, name: user.name },
      priority: price,
      mergeKey: `${user.id} ${url}`, // a combo plays once, and counts up
    });
    if (error) console.warn(`${url} ${outcome}: ${error.message}`);
  };

  const unlock = () => player.unlock(); // sound needs one gesture
  addEventListener('click', unlock);

  return () => {
    socket.onmessage = null;
    removeEventListener('click', unlock);
    player.dispose();
    context.dispose();
  };
}
