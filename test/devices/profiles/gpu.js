import { asNv12, changeDecoders, wrap } from './patch.js';

const UNMASKED_RENDERER_WEBGL = 0x9246;
/** How long a readback holds the page up. */
const STALL_MS = 5;

/** Names the renderer. All that would take pixels off a GPU stalls, and is noted in `globalThis.readbacks`. */
export function imitateGpu(renderer) {
  globalThis.readbacks = [];
  const noteIf = (owner, name, isReadback = () => true) =>
    wrap(owner, name, function (original, ...args) {
      if (isReadback(...args)) {
        globalThis.readbacks.push(name);
        for (const end = Date.now() + STALL_MS; Date.now() < end;);
      }
      return original(...args);
    });
  const hasVideo = (...args) =>
    args.some((arg) => /HTMLVideoElement|VideoFrame/.test(arg?.[Symbol.toStringTag]));

  const gl = WebGL2RenderingContext.prototype;
  wrap(gl, 'getParameter', function (original, name) {
    // Firefox names the renderer in both.
    const isAsked =
      name === UNMASKED_RENDERER_WEBGL || (name === this.RENDERER && !/^WebKit/.test(original(name)));
    return isAsked ? renderer : original(name);
  });
  noteIf(gl, 'readPixels');
  noteIf(gl, 'texSubImage2D', hasVideo);
  if (globalThis.VideoFrame) noteIf(VideoFrame.prototype, 'copyTo');
  for (const canvas of [CanvasRenderingContext2D, globalThis.OffscreenCanvasRenderingContext2D])
    if (canvas) noteIf(canvas.prototype, 'drawImage', hasVideo);
}

/** A desktop's GPU, with hardware decoders that go by the tags. */
export function gpu() {
  imitateGpu('ANGLE (Intel, Intel(R) UHD Graphics 620 Direct3D11 vs_5_0 ps_5_0, D3D11)');
  changeDecoders({ change: (frame) => asNv12(frame, frame.colorSpace.toJSON()) });
}
