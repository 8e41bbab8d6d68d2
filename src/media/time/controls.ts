// The settings that every transport has, as mixins, since movies, clocks and sounds have different bases.
import { defaultsOf, withChanges } from '../../base/params.js';
import { PLAYBACK_SETTINGS, type PlaybackSettings } from './playback-settings.js';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- TypeScript knows a mixin by this signature.
type Class<Instance> = abstract new (...args: any[]) => Instance;
/** A class whose constructor may be protected. */
type Named = { readonly prototype: { readonly name: string } };

/** How a movie, a sound, a clock or a timeline plays. */
export interface PlaybackControls {
  /** Whether playback starts again at the end. */
  loop: boolean;
  /** From 1/16 to 16. Pitch follows it, except when an element plays the sound. */
  playbackRate: number;
  /** @internal */
  readonly playback: PlaybackSettings;
  /** @internal */
  changePlayback(changes: Partial<PlaybackSettings>): void;
}

/** How a movie, a sound or a timeline is heard. */
export interface SoundControls extends PlaybackControls {
  /** On this device's speakers, from 0 to 1. */
  volume: number;
  /** Silences it on this device's speakers, and leaves `volume` as it is. */
  muted: boolean;
  /** Whether the browser is refusing to play the sound. */
  readonly soundBlocked: boolean;
}

/** The class follows its settings by overriding `changePlayback`. */
export function withPlaybackControls<Base extends Named>(base: Base): Base & Class<PlaybackControls> {
  abstract class Controlled
    extends (base as unknown as Class<Named['prototype']>)
    implements PlaybackControls
  {
    playback: PlaybackSettings = defaultsOf(PLAYBACK_SETTINGS);

    get loop(): boolean {
      return this.playback.loop;
    }

    set loop(loop: boolean) {
      this.changePlayback({ loop });
    }

    get playbackRate(): number {
      return this.playback.playbackRate;
    }

    set playbackRate(playbackRate: number) {
      this.changePlayback({ playbackRate });
    }

    changePlayback(changes: Partial<PlaybackSettings>): void {
      this.playback = withChanges(this.name, PLAYBACK_SETTINGS, this.playback, changes, 'INVALID_ARGUMENT');
    }
  }
  return Controlled as Class<PlaybackControls> as Base & Class<PlaybackControls>;
}

/** The same, for a class with a `soundPort`. */
export function withSoundControls<Base extends Named>(base: Base): Base & Class<SoundControls> {
  const playing: Class<PlaybackControls> = withPlaybackControls(base);
  abstract class Heard extends playing implements SoundControls {
    abstract readonly soundPort: { volume: number; readonly isBlocked: boolean };

    get volume(): number {
      return this.playback.volume;
    }

    set volume(volume: number) {
      this.changePlayback({ volume });
    }

    get muted(): boolean {
      return this.playback.muted;
    }

    set muted(muted: boolean) {
      this.changePlayback({ muted });
    }

    get soundBlocked(): boolean {
      return this.soundPort.isBlocked;
    }

    override changePlayback(changes: Partial<PlaybackSettings>): void {
      super.changePlayback(changes);
      this.soundPort.volume = this.muted ? 0 : this.volume;
    }
  }
  return Heard as Class<SoundControls> as Base & Class<SoundControls>;
}
