import { imitateGpu } from './gpu.js';
import { changeDecoders, setUserAgent, wrap, wrapGetter } from './patch.js';

/** MediaCodec decodes into a texture, so its frames have no format and no planes. */
function imitateDecoders() {
  const opaque = new WeakSet();
  const inherit = (source, frame) => (opaque.has(source) && opaque.add(frame), frame);
  const { prototype } = VideoFrame;
  globalThis.VideoFrame = new Proxy(VideoFrame, {
    construct: (Frame, args, target) => inherit(args[0], Reflect.construct(Frame, args, target)),
  });
  wrap(prototype, 'clone', function (clone) {
    return inherit(this, clone());
  });
  wrapGetter(prototype, 'format', function (format) {
    return opaque.has(this) ? null : format;
  });
  for (const name of ['allocationSize', 'copyTo'])
    wrap(prototype, name, function (original, ...args) {
      if (opaque.has(this) && !args.at(-1)?.format)
        throw new DOMException('Operation is not supported when format is null.', 'NotSupportedError');
      return original(...args);
    });
  const isHardware = (config) => config.hardwareAcceleration !== 'prefer-software';
  changeDecoders({
    // One codec's decoder does not predict another's: VP9's takes no notice of the tags that it is given.
    configure: (config) =>
      isHardware(config) && /^vp09/.test(config.codec) ? { ...config, colorSpace: undefined } : config,
    change: (frame, config) => (isHardware(config) && frame.format === 'I420' && opaque.add(frame), frame),
  });
}

/** A WebView on an Android phone. */
export function android() {
  setUserAgent(
    'Mozilla/5.0 (Linux; Android 13; Pixel 6a; wv) AppleWebKit/537.36 (KHTML, like Gecko) Version/4.0 Chrome/130.0.0.0 Mobile Safari/537.36',
  );
  imitateGpu('Mali-G78');
  imitateDecoders();
}
