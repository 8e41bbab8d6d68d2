// Changes to a list of keyframes, which keep it in order with one keyframe to a frame at most.
import type { Keyframe } from 'framepipe';

/** The index of the one on the frame at `time`, or −1. `step` is a frame's length. */
export function indexAt(keys: readonly Keyframe[], time: number, step: number): number {
  return keys.findIndex((key) => key.time >= time - step / 2 && key.time < time + step / 2);
}

/** One that is on that frame already takes the new value, and keeps its easing unless `key` has one. */
export function withKey(keys: readonly Keyframe[], key: Keyframe, step: number): Keyframe[] {
  const old = keys[indexAt(keys, key.time, step)];
  return [...keys.filter((each) => each !== old), { ...old, ...key }].sort((a, b) => a.time - b.time);
}
