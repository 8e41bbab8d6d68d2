import { imitateGpu } from './gpu.js';
import { asNv12, changeDecoders, setUserAgent, wrap, wrapGetter } from './patch.js';

const FULL_BT709 = { matrix: 'bt709', primaries: 'bt709', transfer: 'bt709', fullRange: true };
const table = (level) => Uint8ClampedArray.from({ length: 256 }, (_, code) => level(code));
const TO_FULL_RANGE = [table((y) => ((y - 16) * 255) / 219), table((c) => ((c - 128) * 255) / 224 + 128)];

const MAX_HELD = 16;

const usesVideoToolbox = ({ codec }) => /^(avc|hev|hvc)/.test(codec);

/** Chromium's decoder overlooks the range of a bitstream that names no primaries. */
const isFullRange = (frame, config) => frame.colorSpace.fullRange || config.colorSpace?.fullRange;

/** VideoToolbox is asked for full-range NV12 whatever the stream is, and each frame is labelled BT.709. */
function imitateDecoders() {
  changeDecoders({
    // It goes by the bitstream alone.
    configure: (config) => (usesVideoToolbox(config) ? { ...config, colorSpace: undefined } : config),
    change: (frame, config) =>
      usesVideoToolbox(config)
        ? asNv12(frame, FULL_BT709, isFullRange(frame, config) ? undefined : TO_FULL_RANGE)
        : frame,
  });
}

/** VideoToolbox gives frames in decode order. They are then sorted by the timestamps that came with them. */
function imitateSorting() {
  globalThis.VideoDecoder = class extends VideoDecoder {
    #queue;

    constructor({ output, error }) {
      const queue = { awaited: new Set(), held: [], output };
      super({
        error,
        output(frame) {
          const { awaited, held } = queue;
          awaited.delete(frame.timestamp);
          held.push(frame);
          held.sort((a, b) => a.timestamp - b.timestamp);
          while (held.length > MAX_HELD || held[0]?.timestamp <= Math.min(...awaited)) {
            for (const timestamp of awaited) if (timestamp < held[0].timestamp) awaited.delete(timestamp);
            output(held.shift());
          }
        },
      });
      this.#queue = queue;
    }

    configure(config) {
      this.#queue.sorts = usesVideoToolbox(config);
      super.configure(config);
    }

    decode(chunk) {
      if (this.#queue.sorts) this.#queue.awaited.add(chunk.timestamp);
      super.decode(chunk);
    }

    async flush() {
      await super.flush();
      this.#empty(this.#queue.output);
    }

    reset() {
      this.#empty((frame) => frame.close());
      super.reset();
    }

    close() {
      this.#empty((frame) => frame.close());
      super.close();
    }

    #empty(take) {
      this.#queue.awaited.clear();
      for (const frame of this.#queue.held.splice(0)) take(frame);
    }
  };
}

/** I420 bytes are copied unchanged into a full-range buffer, so the stream says that they are in full range. */
function imitateEncoders() {
  // A frame's bytes cannot be read at once, so each that is made from bytes gets a relabelled twin as it is made.
  const twins = new WeakMap();
  const Frame = VideoFrame;
  globalThis.VideoFrame = new Proxy(Frame, {
    construct(_, [source, init], target) {
      const isLimited = init?.format === 'I420' && !init.colorSpace?.fullRange;
      const bytes = isLimited && (ArrayBuffer.isView(source) ? source : new Uint8Array(source)).slice();
      const frame = Reflect.construct(Frame, [source, init], target);
      const colorSpace = { ...FULL_BT709, matrix: init?.colorSpace?.matrix ?? 'bt709' };
      const twin = bytes ? [bytes, { ...init, colorSpace, transfer: [] }] : twins.get(source);
      if (twin) twins.set(frame, twin);
      return frame;
    },
  });
  const isHardware = new WeakMap();
  wrap(VideoEncoder.prototype, 'configure', function (configure, config) {
    isHardware.set(this, usesVideoToolbox(config));
    configure(config);
  });
  wrap(VideoEncoder.prototype, 'encode', function (encode, frame, options) {
    if (!isHardware.get(this) || !twins.has(frame)) return encode(frame, options);
    const [bytes, init] = twins.get(frame);
    const twin = new Frame(bytes, { ...init, timestamp: frame.timestamp });
    try {
      encode(twin, options);
    } finally {
      twin.close();
    }
  });
}

/** Before Safari 26 WebCodecs has no sound. iOS ignores an element's volume, and has an audio session. */
function imitateSound() {
  for (const name of ['AudioDecoder', 'AudioEncoder', 'AudioData', 'EncodedAudioChunk'])
    delete globalThis[name];
  const { get } = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, 'volume');
  Object.defineProperty(HTMLMediaElement.prototype, 'volume', { get, set() {} });
  navigator.audioSession = { type: 'auto' };
}

/** Safari 18 on an iPhone. */
export function apple() {
  setUserAgent(
    'Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1',
  );
  wrapGetter(Navigator.prototype, 'vendor', () => 'Apple Computer, Inc.');
  for (const name of ['MediaStreamTrackProcessor', 'MediaStreamTrackGenerator']) delete globalThis[name];
  imitateGpu('Apple GPU');
  imitateSorting();
  imitateDecoders();
  imitateEncoders();
  imitateSound();
}
