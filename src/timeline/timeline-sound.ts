import { lazy } from '../base/lazy.js';
import { ClipPort } from '../media/sound/clip-port.js';
import type { PcmBlock, PcmSource } from '../media/sound/pcm.js';
import type { SoundState } from '../media/sound/sound-state.js';
import type { Cut } from './cut.js';

/** The clips of a timeline as they stand. */
export interface Edit {
  readonly cuts: readonly Cut[];
  readonly duration: number;
}

/** A timeline's mix, which can be read from any time as a file can. Playback, mixers and writers all take this. */
export class TimelineSound implements PcmSource {
  readonly name = 'The Timeline';
  readonly format = { sampleRate: 48000, numberOfChannels: 2 };

  constructor(private readonly edit: () => Edit) {}

  get duration(): number {
    return this.edit().duration;
  }

  get isSilent(): boolean {
    return !this.edit().cuts.some(({ sounds }) => sounds.length);
  }

  async *blocks(from: number, to: number): AsyncGenerator<PcmBlock, void> {
    const edit = this.edit();
    const { mixDown } = await lazy('sound', import('./mix-down.js'));
    yield* mixDown(edit, this.format, from, Math.min(to, edit.duration));
  }

  retain(): () => void {
    const sounds = new Set(this.edit().cuts.flatMap((cut) => cut.sounds));
    const releases = [...sounds].map((sound) => sound.retain?.());
    return () => releases.forEach((release) => release?.());
  }
}

/** It has no sound while no clip has any, so that a writer adds no track. */
export class TimelinePort extends ClipPort {
  override describe(): SoundState | undefined {
    return (this.source as TimelineSound).isSilent ? undefined : super.describe();
  }
}
