import type { Context } from '../../core/index.js';
import { contextLostError, disposedError, FramepipeError } from '../../base/errors.js';
import type { FileSettings } from '../alpha-video-options.js';
import { AlphaVideo } from '../alpha-video.js';
import { isAddress, loadFile, nameOf, type Progress } from '../load.js';
import { untilRestored } from '../wait.js';
import { FileCache } from './file-cache.js';
import type { QueuedGift } from './gift.js';
import type { PlayerSettings } from './options.js';

/** Opens a player's gifts: through its cache, and within its time limit. */
export class GiftFiles {
  readonly cache: FileCache;
  private readonly openings = new Set<AbortController>();
  /** The files that each video was opened from. */
  private readonly addresses = new WeakMap<AlphaVideo, string[]>();
  private prefetching?: { readonly gift: QueuedGift; readonly controller: AbortController };

  constructor(
    private readonly context: Context,
    private readonly settings: PlayerSettings,
  ) {
    const { cacheBytes, loadTimeout, fetch } = settings;
    this.cache = new FileCache(cacheBytes, loadTimeout, (address, signal, onProgress) =>
      loadFile(address, { context, fetch, signal, onProgress }),
    );
  }

  /**
   * Its slots are left empty, so that a slow avatar cannot use up the time. With `startsEarly` it may open before all
   * of the file has come, and the rest comes until `given` aborts.
   */
  async open(
    source: unknown,
    settings: FileSettings,
    given: AbortSignal | undefined,
    startsEarly = false,
  ): Promise<AlphaVideo> {
    const { context, cache } = this;
    const { loadTimeout } = this.settings;
    const opening = new AbortController();
    const { signal } = opening;
    const abort = (): void => opening.abort();
    if (given?.aborted) abort();
    given?.addEventListener('abort', abort);
    const late = `Opening ${nameOf(source)} took over ${loadTimeout} s. Preload it, or raise loadTimeout.`;
    const giveUp = (): void =>
      opening.abort(context.gpu.device.alive ? new FramepipeError('TIMED_OUT', late) : contextLostError());
    const timer = setTimeout(giveUp, loadTimeout * 1e3);

    const addresses: string[] = [];
    const load = (file: unknown, onProgress?: Progress): Promise<Uint8Array> => {
      if (!isAddress(file)) return loadFile(file, { context });
      addresses.push(String(file));
      return startsEarly && given
        ? cache.get(String(file), given, onProgress)
        : cache.get(String(file), signal);
    };
    // Finding a bare file's layout needs the GPU, and a lost context is no fault of the gift's.
    const attempt = (): Promise<AlphaVideo> =>
      AlphaVideo.openWith({ context, signal, load }, source, { ...settings, slots: undefined }).catch(
        (error: FramepipeError) =>
          error.code === 'CONTEXT_LOST'
            ? untilRestored(context, signal).then(attempt)
            : Promise.reject(error),
      );
    this.openings.add(opening);
    try {
      const video = await attempt();
      this.addresses.set(video, addresses);
      return video;
    } catch (error) {
      if (signal.reason instanceof FramepipeError) throw signal.reason;
      // A portal's login page must not stand in for the gift for ever.
      if (!signal.aborted) addresses.forEach((address) => cache.evict(address));
      throw error;
    } finally {
      abort();
      clearTimeout(timer);
      given?.removeEventListener('abort', abort);
      this.openings.delete(opening);
    }
  }

  /** Downloads the gift that is next, once that would not slow one whose turn has come. A failure is met again, and reported, in its turn. */
  prefetch(gift: QueuedGift): void {
    if (gift === this.prefetching?.gift || !isAddress(gift.source) || !this.settings.cacheBytes) return;
    this.prefetching?.controller.abort();
    const controller = new AbortController();
    this.prefetching = { gift, controller };
    gift.signal.addEventListener('abort', () => controller.abort());
    const [address, { signal }] = [String(gift.source), controller];
    this.cache
      .untilOthersEnd(address)
      .then(() => (signal.aborted ? undefined : this.cache.tryOnce(address, signal)))
      .catch(() => {});
  }

  /** Has the next copy of this gift downloaded afresh. */
  evict(video: AlphaVideo): void {
    this.addresses.get(video)?.forEach((address) => this.cache.evict(address));
  }

  dispose(): void {
    for (const opening of this.openings) opening.abort(disposedError('GiftPlayer'));
    this.cache.clear();
  }
}
