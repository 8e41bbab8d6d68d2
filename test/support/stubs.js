// Changes to the platform that last for one test.
import { onTestFinished, vi } from 'vitest';

export function spyOn(...what) {
  const spy = vi.spyOn(...what);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

/** Makes the page look like a browser that lacks these globals. */
export function without(...names) {
  for (const name of names) stubGlobal(name, undefined);
}

/** Stops `performance.now`. Set `seconds` to move it. */
export function manualClock() {
  const clock = { seconds: 1000 };
  spyOn(performance, 'now').mockImplementation(() => clock.seconds * 1e3);
  return clock;
}

export function stubGlobal(name, value) {
  vi.stubGlobal(name, value);
  onTestFinished(() => vi.unstubAllGlobals());
}

/** Makes WebGL look as if it lacked these extensions. */
export function withoutExtension(...missing) {
  const { prototype } = WebGL2RenderingContext;
  const { getExtension } = prototype;
  spyOn(prototype, 'getExtension').mockImplementation(function (name) {
    return missing.includes(name) ? null : getExtension.call(this, name);
  });
}
