import { isCanvas, type AnyCanvas } from '../../base/canvas.js';
import { contextOf, type Context } from '../../core/index.js';
import { Emitter } from '../../base/emitter.js';
import { coded, disposedError, FramepipeError, show } from '../../base/errors.js';
import { CENTRE } from '../../base/geometry.js';
import { checkOptions, withChanges } from '../../base/params.js';
import { Scene } from '../../scene/scene.js';
import { SoundGroup } from '../../media/sound/sound-group.js';
import { unlockAudio } from '../../media/sound/output.js';
import type { FileInput } from '../load.js';
import { optionsOf } from '../options.js';
import { waitAtMost } from '../wait.js';
import { GiftFiles } from './gift-files.js';
import { GiftQueue } from './gift-queue.js';
import { QueuedGift, type Gift, type GiftOutcome, type GiftResult } from './gift.js';
import { Lane } from './lane.js';
import {
  giftSettingsOf,
  PLAYER_OPTIONS,
  SOUND_OPTIONS,
  type GiftOptions,
  type GiftPlayerOptions,
  type PlayerSettings,
  type SoundSettings,
} from './options.js';
import { CanvasStage, SceneStage, type GiftStage } from './stage.js';
import { outcomeOf, watchPlayback } from './watch-playback.js';

/** What a {@link GiftPlayer} emits. */
export interface GiftPlayerEvents {
  /** Its first frame is on show. */
  start: [gift: Gift];
  /** Its count has gone up. */
  merge: [gift: Gift];
  /** Once for each call to `play`. */
  settle: [result: GiftResult, gift: Gift];
}

/** Plays gifts from a queue, on a canvas or as layers of a scene. No gift can hold the queue up. */
export class GiftPlayer extends Emitter<GiftPlayerEvents> {
  readonly context: Context;
  /** @internal */
  readonly soundPort = new SoundGroup('GiftPlayer');
  private readonly settings: PlayerSettings;
  private sound: SoundSettings;
  private readonly stage: GiftStage;
  private readonly files: GiftFiles;
  private readonly queue = new GiftQueue();
  /** Loading or playing, oldest first. */
  private readonly active: QueuedGift[] = [];
  private readonly lanes = new Map<string | undefined, Lane>();
  /** Those that have ended and stay on show. */
  private readonly held = new Set<QueuedGift>();
  private isDisposed = false;

  constructor(target: AnyCanvas | Scene, given: GiftPlayerOptions = {}) {
    super();
    const { context, ...options } = optionsOf('GiftPlayer', given);
    const isScene = target instanceof Scene;
    if (!isScene && !isCanvas(target))
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `GiftPlayer was given ${show(target)}. Pass a canvas or a Scene.`,
      );
    this.settings = checkOptions('GiftPlayer', PLAYER_OPTIONS, options);
    this.context = isScene ? target.context : contextOf({ context });
    const { concurrency, lanes = [], muted, volume } = this.settings;
    this.lanes.set(undefined, Lane.wholeStage(concurrency));
    for (const [name, areas] of lanes) this.lanes.set(name, new Lane(areas));
    this.sound = { muted, volume };
    this.changeSound({});
    this.files = new GiftFiles(this.context, this.settings);
    this.stage = isScene ? new SceneStage(target) : new CanvasStage(target, this.context);
  }

  /** In the order in which they will play. */
  get waiting(): Gift[] {
    return this.queue.toArray();
  }

  /** Those whose turn has come, even if they are still loading. */
  get playing(): Gift[] {
    return [...this.active];
  }

  /** How much of `cacheBytes` is in use. */
  get cachedBytes(): number {
    return this.files.cache.bytes;
  }

  get disposed(): boolean {
    return this.isDisposed;
  }

  /** The sound of all its gifts, whatever its `volume` and `muted`: one track for its whole life. */
  get audioTrack(): MediaStreamTrack {
    return this.soundPort.track;
  }

  /** Takes effect at once, as `volume` does. */
  get muted(): boolean {
    return this.sound.muted;
  }

  set muted(muted: boolean) {
    this.changeSound({ muted });
  }

  /** From 0 to 1. */
  get volume(): number {
    return this.sound.volume;
  }

  set volume(volume: number) {
    this.changeSound({ volume });
  }

  /** Queues a gift. Whatever becomes of it is a result: only bad options, or a disposed player, reject. */
  async play(source: FileInput, options: GiftOptions = {}): Promise<GiftResult> {
    this.checkUsable();
    const gift = new QueuedGift(source, giftSettingsOf('GiftPlayer.play', options));
    const { signal, mergeKey, lane } = gift.settings;
    if (!this.lanes.has(lane))
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `The player has no lane ${show(lane)}. Name it in its { lanes }.`,
      );
    const earlier =
      mergeKey === undefined
        ? undefined
        : (this.active.find((each) => each.mergeKey === mergeKey) ?? this.queue.withMergeKey(mergeKey));
    if (signal?.aborted) this.finish(gift, 'cancelled');
    else if (earlier) this.merge(gift, earlier);
    else {
      signal?.addEventListener('abort', () => this.finish(gift, 'cancelled'), { signal: gift.signal });
      this.admit(gift);
    }
    return gift.result;
  }

  /** Fetches a gift into the cache and learns its layout, so that it starts sooner. It rejects if it would not open. */
  async preload(source: FileInput, options: GiftOptions = {}): Promise<void> {
    this.checkUsable();
    const settings = giftSettingsOf('GiftPlayer.preload', options);
    (await this.files.open(source, settings, settings.signal)).dispose();
  }

  /** Call this in a click or tap handler. It lets this gift and all later ones be heard. */
  unlock(): void {
    unlockAudio();
  }

  /** Cancels the gifts that are playing, so that the next ones start. */
  skip(): void {
    for (const gift of [...this.active]) this.finish(gift, 'cancelled');
  }

  /** Cancels every gift, and leaves nothing on show. */
  clear(): void {
    for (const gift of [...this.queue.takeAll(), ...this.active]) this.finish(gift, 'cancelled');
    for (const gift of this.held) this.release(gift);
  }

  /** The canvas or scene stays usable. */
  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    this.clear();
    this.soundPort.close();
    this.files.dispose();
    this.stage.dispose();
    this.removeAllListeners();
  }

  private checkUsable(): void {
    if (this.isDisposed) throw disposedError('GiftPlayer');
  }

  private changeSound(changes: Partial<SoundSettings>): void {
    this.sound = withChanges('GiftPlayer', SOUND_OPTIONS, this.sound, changes, 'INVALID_ARGUMENT');
    this.soundPort.volume = this.muted ? 0 : this.volume;
    for (const { video } of this.active) if (video) Object.assign(video, changes);
  }

  private merge(gift: QueuedGift, into: QueuedGift): void {
    into.absorb(gift);
    this.queue.reprioritize(into);
    this.context.guard(() => this.emit('merge', into));
    this.finish(gift, 'merged');
  }

  private admit(gift: QueuedGift): void {
    const rivals = this.active.filter(({ lane }) => lane === gift.lane);
    const [weakest] = rivals.sort((a, b) => a.priority - b.priority);
    if (gift.settings.interrupt && this.lanes.get(gift.lane)!.isFull && weakest!.priority <= gift.priority) {
      this.start(gift, weakest);
      return this.finish(weakest!, 'interrupted');
    }
    this.queue.add(gift);
    this.advance();
    if (this.queue.length > this.settings.maxQueue) this.finish(this.queue.last!, 'dropped');
  }

  private advance(): void {
    const { queue } = this;
    for (const [name, lane] of this.lanes)
      for (let next; !lane.isFull && (next = queue.firstIn(name));) this.start(next);
    if (queue.first) this.files.prefetch(queue.first);
  }

  private start(gift: QueuedGift, instead?: QueuedGift): void {
    this.queue.delete(gift);
    this.active.push(gift);
    gift.area = this.lanes.get(gift.lane)!.enter(gift, instead);
    gift.nextPhase();
    this.perform(gift).catch((cause: unknown) => {
      const error = coded(cause, 'DECODE_FAILED', 'The gift could not be played. Check its file.');
      this.finish(gift, error.code === 'TIMED_OUT' ? 'timed-out' : outcomeOf(error), error);
    });
  }

  private async perform(gift: QueuedGift): Promise<void> {
    const { settings, signal } = gift;
    const video = await this.files.open(gift.source, settings, signal, true);
    if (signal.aborted) return video.dispose();
    const { stallTimeout, fit, align } = this.settings;
    gift.video = Object.assign(video, this.sound);
    await waitAtMost(settings.slotTimeout, video.setSlots(gift.slots));
    if (signal.aborted) return;

    const { framing } = video.info;
    this.stage.show(video, {
      area: gift.area!,
      fit: settings.fit ?? fit ?? framing?.fit ?? 'contain',
      align: settings.align ?? align ?? framing?.align ?? CENTRE,
    });
    this.soundPort.add(video.soundPort);
    for (const held of this.held) if (held.lane === gift.lane && held.area === gift.area) this.release(held);
    // Compiling its shaders before its clock starts costs it no frames.
    this.context.render();
    if (signal.aborted) return;
    gift.nextPhase();
    const started = watchPlayback(gift, video, stallTimeout, (outcome, error) =>
      this.finish(gift, outcome, error),
    );
    this.context.guard(() => this.emit('start', gift));
    await started;
  }

  /** Only the first outcome counts. */
  private finish(gift: QueuedGift, outcome: GiftOutcome, error?: FramepipeError): void {
    if (gift.signal.aborted) return;
    this.queue.delete(gift);
    if (this.active.includes(gift)) this.active.splice(this.active.indexOf(gift), 1);
    this.lanes.get(gift.lane)!.leave(gift);
    const result = gift.settle(outcome, error);
    const { video, settings } = gift;
    // A file that is cut short opens, and fails only as it plays.
    if (video && (outcome === 'failed' || outcome === 'stalled')) this.files.evict(video);
    if (video && outcome === 'played' && (settings.end ?? this.settings.end) === 'hold') this.held.add(gift);
    else this.release(gift);
    this.advance();
    this.context.guard(() => this.emit('settle', result, gift));
  }

  private release(gift: QueuedGift): void {
    this.held.delete(gift);
    if (!gift.video) return;
    this.stage.hide(gift.video);
    gift.video.dispose();
  }
}
