import { capture, defineFilter, FramepipeError, FrameSource, Picture } from 'framepipe';
import { expect, onTestFinished } from 'vitest';

export const identity = defineFilter({ name: 'identity', glsl: 'return image.rgb;' });

export function chain(source, ...filters) {
  return filters.reduce((node, filter) => node.pipe(filter), source);
}

/** A target that notes the time of each frame, and captures it if asked to. */
export function recorder({ pixels = false, ...options } = {}) {
  const target = {
    ...options,
    times: [],
    frames: [],
    receive({ framebuffer, time }) {
      target.times.push(time);
      if (pixels) target.frames.push(capture(framebuffer));
    },
  };
  return target;
}

/** The errors that a context emits. A test takes those that it expects, and fails if any are left. */
function watchErrors(context) {
  const errors = [];
  context.on('error', (error) => errors.push(error));
  onTestFinished(() => expect(errors).toEqual([]));
  return errors;
}

/** How much each of the context's figures grew during `action`. */
export async function growth(context, action) {
  const before = context.stats;
  await action();
  return Object.fromEntries(
    Object.entries(context.stats).map(([name, value]) => [name, value - before[name]]),
  );
}

/** Checks that `action` throws or rejects with this code, and a message that matches. */
export async function expectError(action, code, message) {
  const error = await (async () => action())().then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(FramepipeError);
  expect({ code: error.code, message: error.message }).toEqual({
    code,
    message: expect.stringMatching(message),
  });
}

/** What `setUp` gives: the context, its errors, and shorthands for its sources. */
export function toolsFor(context) {
  return {
    context,
    errors: watchErrors(context),
    picture: (image, extra) => Picture.load(image, { context, ...extra }),
    feed(...pushed) {
      const source = new FrameSource({ context });
      if (pushed.length) source.push(...pushed);
      return source;
    },
  };
}
