import { GiftPlayer } from 'framepipe/player';
import { flat } from '../../test/support/images.js';
import { shows } from './look.js';

const CLEAR = [0, 0, 0, 0];
const BURST = 10;
const GIFTS_A_SECOND = 1;

/** Queues gifts in bursts, and watches that nothing but the one whose turn it is ever shows. */
export function startGifts(context, canvas) {
  const patience = { loadTimeout: 120, stallTimeout: 120 };
  const player = new GiftPlayer(canvas, {
    context,
    cacheBytes: 2 ** 16,
    maxQueue: 10_000,
    fit: 'fill',
    ...patience,
  });
  const tally = { gifts: 0, wrongOutcomes: 0, settledHidden: 0, staleFrames: 0 };

  /** No two gifts in a row have the same colour. */
  const colors = new Map();
  const expectOnShow = (color) =>
    (tally.staleFrames += Number(context.gpu.device.alive && !shows(canvas, color, 8)));
  player.on('start', ({ source }) => expectOnShow(colors.get(source)));
  player.on('settle', () => expectOnShow(CLEAR));

  /** Every twentieth address is broken, and each is new to the cache. Odd gifts get their colour from a slot. */
  async function play(number) {
    const color = number % 2 ? [0, (number * 37) % 256, 255, 255] : [255, 0, 0, 255];
    const isBroken = number % 20 === 19;
    const url = `/files/${isBroken ? ['missing', 'page'][(number / 20) & 1] : ['red', 'slot'][number % 2]}?${number}`;
    colors.set(url, color);
    const { outcome } = await player.play(url, { slots: { slot: flat(64, 64, color) } });
    colors.delete(url);
    tally.gifts++;
    tally.wrongOutcomes += Number(outcome !== (isBroken ? 'failed' : 'played'));
    tally.settledHidden += Number(document.hidden);
  }

  let queued = 0;
  let isStopping = false;
  // A burst waits for the last, so that a slow machine's backlog is not taken for a leak.
  const bursts = (async () => {
    while (!isStopping) {
      const pause = new Promise((resolve) => setTimeout(resolve, (1e3 * BURST) / GIFTS_A_SECOND));
      await Promise.all([pause, ...Array.from({ length: BURST }, () => play(queued++))]);
    }
  })();
  return {
    tally,
    /** Resolves with how many were queued, once all have settled. */
    async stop() {
      isStopping = true;
      await bursts;
      return queued;
    },
    dispose: () => player.dispose(),
  };
}
