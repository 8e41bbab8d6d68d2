import { createContext } from 'framepipe';
import { openLedger } from '../../test/support/leak-ledger.js';
import { startCall } from './call.js';
import { startGifts } from './gifts.js';
import { startWall } from './wall.js';

const ledger = openLedger();
const context = createContext();
const errors = [];
const counts = { restored: 0 };
addEventListener('error', ({ message }) => errors.push(message));
addEventListener('unhandledrejection', ({ reason }) => errors.push(String(reason)));
context.on('error', (error) => errors.push(String(error))).on('restored', () => counts.restored++);

const [wall, call, gifts] = await Promise.all([
  startWall(context, document.querySelector('#wall')),
  startCall(context),
  startGifts(context, document.querySelector('#gifts')),
]);

window.soak = {
  async figures() {
    const { bytesInUse, idleBytes } = context.stats;
    const held = ledger.outstanding();
    return {
      gpuBytes: bytesInUse + idleBytes,
      held,
      errors,
      ...counts,
      ...wall.tally,
      ...gifts.tally,
      ...(await call.tally()),
    };
  },
  disturb() {
    wall.disturb();
    call.swapFilter();
  },
  /** Nobody restores it, so the engine has to make another. */
  lose: () => context.gpu.device.gl.getExtension('WEBGL_lose_context').loseContext(),
  held: ledger.outstanding,
  wrongTiles: wall.wrongTiles,
  stopGifts: gifts.stop,
  dispose() {
    for (const part of [wall, call, gifts, context]) part.dispose();
  },
};
