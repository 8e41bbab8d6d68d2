import { contextLostError, disposedError, FramepipeError } from '../../base/errors.js';
import type { AlphaVideo } from '../alpha-video.js';
import { nameOf } from '../load.js';
import type { GiftOutcome, QueuedGift } from './gift.js';

/** A hidden or frozen page delays timers and frames alike, so a stall is told by several checks in a row. */
const STALL_CHECKS = 5;

export type Finish = (outcome: GiftOutcome, error?: FramepipeError) => void;

export function outcomeOf({ code }: FramepipeError): GiftOutcome {
  return code === 'PLAYBACK_BLOCKED' ? 'blocked' : 'failed';
}

/** Plays a gift, counts its frames and loops, and says how it ends. It resolves once playback has begun. */
export function watchPlayback(
  gift: QueuedGift,
  video: AlphaVideo,
  stallTimeout: number,
  finish: Finish,
): Promise<void> {
  let loopsLeft = gift.settings.loops;
  let lastIndex = 0;
  let idleChecks = 0;
  gift.frames = 1;
  video.loop = loopsLeft > 1;
  video.on('frame', ({ index }) => {
    // While it is paused, a frame is the application's seek, or the same one fetched again.
    const hasLooped = index <= lastIndex && video.loop && !video.paused;
    if (hasLooped && --loopsLeft <= 1) video.loop = false;
    gift.frames++;
    gift.droppedFrames += Math.max(0, index + (hasLooped ? video.frameCount : 0) - lastIndex - 1);
    lastIndex = index;
    idleChecks = 0;
  });
  video.on('ended', () => finish('played'));
  video.on('error', (error) => finish(outcomeOf(error), error));

  // Nobody would see what played while the context is lost.
  const { context } = video;
  let isHeld = false;
  const hold = (): void => {
    isHeld ||= !video.paused;
    video.pause();
  };
  const resume = (): void => {
    // A failure is an `error` event too.
    if (isHeld) video.play().catch(() => {});
    isHeld = false;
    idleChecks = 0;
  };
  context.on('lost', hold).on('restored', resume);

  const check = (): void => {
    if (video.disposed) return finish('failed', disposedError(video.name));
    // Any other pause is the application's own doing.
    idleChecks = video.paused && !isHeld ? 0 : idleChecks + 1;
    if (idleChecks <= STALL_CHECKS) return;
    if (isHeld) return finish('failed', contextLostError());
    const message = `No frame of ${nameOf(gift.source)} came for ${stallTimeout} s. Check the file, or raise stallTimeout.`;
    finish('stalled', new FramepipeError('TIMED_OUT', message));
  };
  const timer = setInterval(check, (stallTimeout * 1e3) / STALL_CHECKS);
  gift.signal.addEventListener('abort', () => {
    clearInterval(timer);
    context.off('lost', hold).off('restored', resume);
  });
  const started = video.play();
  if (!context.gpu.device.alive) hold();
  return started;
}
