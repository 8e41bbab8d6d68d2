// Hands our bytes to FFmpeg's encoders. Each look at a frame's `data` counts as new memory to V8, which at
// 1080p would collect all its garbage every few frames. So the copies here are made by FFmpeg.
import type * as Server from '@mediabunny/server';
import type { AudioSample } from 'mediabunny';
import type * as Av from 'node-av';
import type { NativeFrames } from '../media/adapters.js';

type Shape = Pick<Av.Frame, 'width' | 'height' | 'format'>;

export function nativeFrames(av: typeof Av, server: typeof Server): NativeFrames {
  const check = (code: number): void => av.FFmpegError.throwIfError(code);
  const newFrame = (shape?: Shape): Av.Frame => {
    const frame = new av.Frame();
    frame.alloc();
    return Object.assign(frame, shape);
  };
  const withPixels = (shape: Shape): Av.Frame => {
    const frame = newFrame(shape);
    check(frame.allocBuffer());
    return frame;
  };
  const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

  return {
    // Given any other frame, the encoder of 1.64 first spends 180 ms at 1080p on making a buffer.
    nativePicture({ data, codedWidth: width, codedHeight: height, colorSpace }) {
      const shape = { width, height, format: av.AV_PIX_FMT_YUV420P };
      const [view, frame] = [newFrame(shape), withPixels(shape)];
      // `fromBuffer` only points at the bytes, which are about to be reused.
      check(view.fromBuffer(asBuffer(data)));
      check(frame.copy(view));
      view.free();
      frame.sampleAspectRatio = new av.Rational(1, 1);
      const isBt709 = colorSpace.matrix === 'bt709';
      frame.colorSpace = isBt709 ? av.AVCOL_SPC_BT709 : av.AVCOL_SPC_SMPTE170M;
      frame.colorPrimaries = isBt709 ? av.AVCOL_PRI_BT709 : av.AVCOL_PRI_SMPTE170M;
      frame.colorTrc = isBt709 ? av.AVCOL_TRC_BT709 : av.AVCOL_TRC_SMPTE170M;
      frame.colorRange = colorSpace.fullRange ? av.AVCOL_RANGE_JPEG : av.AVCOL_RANGE_MPEG;
      return new server.AvFrameVideoSampleResource(frame);
    },
    // Given any other sample, the encoder of 1.64 leaks it, and overruns a buffer if it is longer than the first.
    async nativeSound(sample) {
      const frame = newFrame();
      await server.toAvFrame(sample as AudioSample, frame);
      return new server.AvFrameAudioSampleResource(frame);
    },
  };
}
