import { GiftPlayer } from 'framepipe/player';
import { flat, pixelAt } from '../../test/support/images.js';
import { pixelsOf } from '../stage.js';

const canvas = document.querySelector('canvas');
const player = new GiftPlayer(canvas, { cacheBytes: 2 ** 16, maxQueue: 1000, fit: 'fill' });
const tally = { outcomes: {}, settledHidden: 0, looks: 0, stale: 0, errors: 0 };
for (const name of ['error', 'unhandledrejection']) addEventListener(name, () => tally.errors++);
player.context.on('error', () => tally.errors++);

/** The only colour that may be on show. No two gifts in a row have the same. */
let due = [0, 0, 0, 0];
const colors = new Map();
player.on('start', ({ source }) => (due = colors.get(source)));
player.on('settle', ({ outcome }, { source }) => {
  due = [0, 0, 0, 0];
  colors.delete(source);
  tally.outcomes[outcome] = (tally.outcomes[outcome] ?? 0) + 1;
  tally.settledHidden += Number(document.hidden);
});

function look() {
  const shown = pixelAt(pixelsOf(canvas), 48, 32);
  tally.looks++;
  tally.stale += Number(shown.some((level, channel) => Math.abs(level - due[channel]) > 8));
  requestAnimationFrame(look);
}
look();

/** Every twentieth address is broken, and each is new to the cache. Odd gifts get their colour from a slot. */
function play(number) {
  const color = number % 2 ? [0, (number * 37) % 256, 255, 255] : [255, 0, 0, 255];
  const file = number % 20 === 19 ? ['missing', 'page'][(number / 20) & 1] : ['red', 'slot'][number % 2];
  const url = `/files/${file}?${number}`;
  colors.set(url, color);
  return player.play(url, { slots: { slot: flat(64, 64, color) } });
}

window.soak = async (from, to) => {
  await Promise.all(Array.from({ length: to - from }, (_, index) => play(from + index)));
  const { references, bytesInUse, idleBytes } = player.context.stats;
  return { ...tally, references, gpuBytes: bytesInUse + idleBytes, cachedBytes: player.cachedBytes };
};
