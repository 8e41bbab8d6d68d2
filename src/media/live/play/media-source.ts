import type { StreamFormat } from '../../decode/stream.js';

/** An iPhone has only the managed kind. */
export function mediaSourceClass(): typeof MediaSource | undefined {
  const globals = globalThis as { MediaSource?: typeof MediaSource; ManagedMediaSource?: typeof MediaSource };
  return globalThis.document && (globals.MediaSource ?? globals.ManagedMediaSource);
}

export function elementPlays({ config }: StreamFormat): boolean {
  return !!mediaSourceClass()?.isTypeSupported(`video/mp4; codecs="${config.codec}"`);
}
