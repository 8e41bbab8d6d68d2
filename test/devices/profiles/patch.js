// How the profiles change the page. The changes last as long as it does.

/** Wraps a method. `wrapper` gets a function that calls the original, and then the arguments. */
export function wrap(owner, name, wrapper) {
  const original = owner[name];
  owner[name] = function (...args) {
    return wrapper.call(this, (...given) => original.apply(this, given), ...args);
  };
}

/** Wraps a getter. `wrapper` gets the original's value. */
export function wrapGetter(owner, name, wrapper) {
  const { get, ...rest } = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, {
    ...rest,
    get() {
      return wrapper.call(this, get.call(this));
    },
  });
}

export function setUserAgent(userAgent) {
  wrapGetter(Navigator.prototype, 'userAgent', () => userAgent);
}

/** Has `change(frame, config)`, which may be async, replace each frame that a decoder gives. */
export function changeDecoders({ configure = (config) => config, change }) {
  globalThis.VideoDecoder = class extends VideoDecoder {
    #state;

    constructor({ output, error }) {
      const state = { changed: Promise.resolve(), epoch: 0 };
      super({
        error,
        output(frame) {
          const { config, epoch } = state;
          state.changed = state.changed.then(async () => {
            const changed = await change(frame, config);
            if (epoch === state.epoch) output(changed);
            else changed.close();
          });
        },
      });
      this.#state = state;
    }

    configure(config) {
      super.configure(configure((this.#state.config = config)));
    }

    async flush() {
      await super.flush();
      await this.#state.changed;
    }

    reset() {
      this.#state.epoch++;
      super.reset();
    }

    close() {
      this.#state.epoch++;
      super.close();
    }
  };
}

const copyTo = globalThis.VideoFrame?.prototype.copyTo;

/** A software decoder's I420 frame as the NV12 that hardware gives. `levels` map luma and chroma. */
export async function asNv12(frame, colorSpace, levels) {
  if (frame.format !== 'I420') return frame;
  const { width, height } = frame.visibleRect;
  const planes = new Uint8Array(frame.allocationSize());
  const [, u, v] = await copyTo.call(frame, planes);
  const data = planes.slice();
  for (let at = 0, count = v.offset - u.offset; at < count; at++) {
    data[u.offset + 2 * at] = planes[u.offset + at];
    data[u.offset + 2 * at + 1] = planes[v.offset + at];
  }
  if (levels) for (let at = 0; at < data.length; at++) data[at] = levels[+(at >= u.offset)][data[at]];
  const { timestamp, duration, displayWidth, displayHeight } = frame;
  frame.close();
  return new VideoFrame(data, {
    ...{ format: 'NV12', codedWidth: width, codedHeight: height, colorSpace },
    ...{ timestamp, duration: duration ?? undefined, displayWidth, displayHeight },
  });
}
