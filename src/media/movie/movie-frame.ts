import { sameNumbers, type Size } from '../../base/geometry.js';
import type { DecodedFrame } from '../frames/decoded-frame.js';
import type { FrameInit } from '../frames/frame-init.js';
import type { FrameSpan } from '../time/playable.js';

export type MovieFrame = DecodedFrame & FrameSpan;

export type SharedFrame = MovieFrame & {
  /** Keeps its pixels until the result is called too. */
  retain(): () => void;
};

export function shared(frame: MovieFrame): SharedFrame {
  const holders = new Set<object>();
  const retain = (): (() => void) => {
    const release = (): void => void (holders.delete(release) && !holders.size && frame.close());
    holders.add(release);
    return release;
  };
  return { ...frame, retain, close: retain() };
}

/** A file's header gives the size of its first frames. Later ones may differ, as when a phone turns while recording. */
export function resizedFrom(first: FrameInit, init: FrameInit): FrameInit {
  const upright = ({ codedWidth, codedHeight, rotation = 0 }: FrameInit): Size =>
    rotation % 180 ? [codedHeight, codedWidth] : [codedWidth, codedHeight];
  const [was, is] = [upright(first), upright(init)];
  if (sameNumbers(was, is)) return init;
  const { displayWidth = was[0], displayHeight = was[1] } = first;
  return {
    ...init,
    displayWidth: Math.max(1, Math.round((displayWidth * is[0]) / was[0])),
    displayHeight: Math.max(1, Math.round((displayHeight * is[1]) / was[1])),
  };
}
