import type { FramepipeError } from '../../base/errors.js';
import { checkOptions, defaultsOf, withChanges, type ParamSpecs } from '../../base/params.js';
import { SLOTS_OPTION, type AlphaVideoOptions } from '../alpha-video-options.js';
import { AlphaVideo } from '../alpha-video.js';
import type { SlotValues } from '../slots/slot-value.js';
import { MediaState } from './media-state.js';
import { FILE_ATTRIBUTES, optionsOf, Reflecting } from './attributes.js';
import { View } from './view.js';

const SETTINGS = {
  playbackRate: { type: 'number', default: 1, limits: [1 / 16, 16] },
  volume: { type: 'number', default: 1, limits: [0, 1] },
  muted: { type: 'boolean', default: false },
} as const satisfies ParamSpecs;

const REDUCED_MOTION = '(prefers-reduced-motion: reduce)';

/** `<alpha-video>`. Its members are those of `<video>`, but for `slots`, `options` and `video`. */
export class AlphaVideoElement extends Reflecting {
  static readonly observedAttributes = [
    ...FILE_ATTRIBUTES,
    'autoplay',
    'height',
    'loop',
    'muted',
    'poster',
    'preload',
    'respect-reduced-motion',
    'width',
  ];

  private readonly view: View = new View(this);
  private media: MediaState = this.createMedia();
  private settings = defaultsOf(SETTINGS);
  private slotValues: SlotValues = {};
  private extraOptions: AlphaVideoOptions = {};
  /** Off once the page has called `play` or `pause` itself. */
  private mayAutoplay = true;
  private motion?: MediaQueryList;

  /** The graph's node, once it has opened. The element disposes of it. */
  get video(): AlphaVideo | undefined {
    return this.media.video;
  }

  /** Setting it replaces them all, at once and for later sources. */
  get slots(): SlotValues {
    return this.slotValues;
  }

  set slots(slots: SlotValues) {
    checkOptions('alpha-video', { slots: SLOTS_OPTION }, { slots });
    void this.video?.setSlots(replacing(this.slotValues, slots));
    this.slotValues = { ...slots };
  }

  /** Any other options of `AlphaVideo.open`. Setting it loads the source again. */
  get options(): AlphaVideoOptions {
    return this.extraOptions;
  }

  set options(options: AlphaVideoOptions) {
    this.extraOptions = options;
    this.reset();
  }

  get error(): FramepipeError | null {
    return this.media.error;
  }

  /** 0 or 4: a gift is loaded whole. */
  get readyState(): number {
    return this.video ? 4 : 0;
  }

  get currentSrc(): string {
    return this.media.started ? this.src : '';
  }

  get videoWidth(): number {
    return this.video?.width ?? 0;
  }

  get videoHeight(): number {
    return this.video?.height ?? 0;
  }

  get duration(): number {
    return this.video?.duration ?? NaN;
  }

  get paused(): boolean {
    return this.media.paused;
  }

  get ended(): boolean {
    return this.media.ended;
  }

  get seeking(): boolean {
    return !!this.video && this.media.seekingTo !== undefined;
  }

  get currentTime(): number {
    return this.media.seekingTo ?? (this.ended ? this.duration : (this.video?.time ?? 0));
  }

  set currentTime(time: number) {
    checkOptions(
      'alpha-video',
      { currentTime: { type: 'number', default: 0 } },
      { currentTime: Number(time) },
    );
    this.media.seek(Number(time));
  }

  get playbackRate(): number {
    return this.settings.playbackRate;
  }

  set playbackRate(rate: number) {
    this.change('playbackRate', Number(rate), 'ratechange');
  }

  get volume(): number {
    return this.settings.volume;
  }

  set volume(volume: number) {
    this.change('volume', Number(volume), 'volumechange');
  }

  get muted(): boolean {
    return this.settings.muted;
  }

  set muted(muted: boolean) {
    this.change('muted', !!muted, 'volumechange');
  }

  load(): void {
    this.reset();
    if (this.src) void this.media.load();
  }

  play(): Promise<void> {
    this.mayAutoplay = false;
    return this.media.play();
  }

  pause(): void {
    this.mayAutoplay = false;
    this.media.pause();
  }

  /** @internal */
  connectedCallback(): void {
    // What was set before the element was defined hides its accessors.
    for (const [name, value] of Object.entries(this)) {
      if (!(name in AlphaVideoElement.prototype)) continue;
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    (this.motion ??= matchMedia(REDUCED_MOTION)).onchange = () => this.proceed();
    queueMicrotask(() => this.proceed());
  }

  /** @internal An element that is only being moved plays on. */
  disconnectedCallback(): void {
    this.motion!.onchange = null;
    queueMicrotask(() => this.isConnected || this.reset());
  }

  /** @internal */
  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (before === value) return;
    if (FILE_ATTRIBUTES.includes(name)) return this.reset();
    if (name === 'muted') this.muted = value !== null;
    this.update();
    queueMicrotask(() => this.proceed());
  }

  private createMedia(): MediaState {
    return new MediaState({
      open: async (signal) => {
        const { slots } = this;
        const video = await AlphaVideo.open(this.src, { ...optionsOf(this), ...this.options, slots, signal });
        if (slots !== this.slots) void video.setSlots(replacing(slots, this.slots));
        return video;
      },
      changed: () => this.update(),
      fire: (...events) => this.fire(...events),
    });
  }

  private fire(...events: string[]): void {
    for (const name of events) queueMicrotask(() => this.dispatchEvent(new Event(name)));
  }

  private change(name: keyof typeof SETTINGS, value: number | boolean, event: string): void {
    if (value === this.settings[name]) return;
    this.settings = withChanges(
      'alpha-video',
      SETTINGS,
      this.settings,
      { [name]: value },
      'INVALID_ARGUMENT',
    );
    if (this.video) Object.assign(this.video, this.settings);
    this.fire(event);
  }

  private update(): void {
    const { video, hasMoved } = this.media;
    if (video) Object.assign(video, this.settings, { loop: this.loop });
    this.view.update(video, hasMoved ? '' : this.poster);
  }

  /** Waiting a moment lets several attributes change for one load. */
  private reset(): void {
    const old = this.media;
    if (old.started) {
      this.media = this.createMedia();
      this.mayAutoplay = true;
      this.update();
      old.dispose();
      this.fire('emptied');
    }
    queueMicrotask(() => this.proceed());
  }

  /** Does what the attributes ask for unprompted: loads, plays, or keeps still for those who want less motion. */
  private proceed(): void {
    const { media } = this;
    if (!this.isConnected || !this.src || (this.preload === 'none' && !this.autoplay)) return;
    const loading = media.load();
    if (!this.autoplay || !this.mayAutoplay || media.ended) return;
    // Failures are told by events.
    if (!(this.respectReducedMotion && this.motion?.matches)) return void media.play().catch(() => {});
    media.pause();
    // Gifts begin with nothing to see, so the still is taken from the middle.
    const showStill = ({ duration }: AlphaVideo): unknown =>
      media.paused &&
      !media.hasMoved &&
      !this.poster &&
      media.seekingTo === undefined &&
      media.seek(duration / 2);
    loading.then(showStill, () => {});
  }
}

/** The changes that turn one set of slots into another. */
function replacing(before: SlotValues, after: SlotValues): SlotValues {
  return { ...Object.fromEntries(Object.keys(before).map((name) => [name, undefined])), ...after };
}

/** Registers the element. Calling it again with the same name does nothing. */
export function defineAlphaVideo(name = 'alpha-video'): void {
  if (!customElements.get(name)) customElements.define(name, class extends AlphaVideoElement {});
}

declare global {
  interface HTMLElementTagNameMap {
    'alpha-video': AlphaVideoElement;
  }
}
