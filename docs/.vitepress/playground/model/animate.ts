// Changing settings that may have keyframes.
import { keyframes, type Keyframe, type KeyframeValue } from 'framepipe';
import { withKey } from './keys.js';
import { keysOf, type Adjustable, type Settings } from './settings.js';
import { transport } from './transport.js';
import { bench } from './workbench.js';

/** A setting that has keyframes gets one more, at the playhead, which stops there. */
export function adjust(owner: Adjustable, changes: Settings): void {
  const entries = Object.entries(changes).map(([name, value]) => {
    const keys = keysOf(owner, name);
    return [name, keys.length ? keyframes(withKeyHere(keys, value)) : value] as const;
  });
  bench.set(owner, Object.fromEntries(entries));
}

export function withKeyHere(keys: readonly Keyframe[], value: unknown): Keyframe[] {
  transport.playing.value = false;
  return withKey(keys, { time: transport.time, value: value as KeyframeValue }, transport.step);
}

/** With none left, the setting keeps the value that it has. */
export function setKeys(owner: Adjustable, name: string, keys: readonly Keyframe[]): void {
  bench.edit(() => {
    const value = keys.length ? keyframes(keys) : (owner.params as Settings)[name];
    owner.set({ [name]: value } as never);
  });
}
