import { randomUUID } from 'node:crypto';
import { rename, rm, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { AudioSample } from 'mediabunny';
import type { Frame } from 'node-av';
import type { MovieFiles, PendingFile } from '../core/media/adapters.js';
import { optional } from './optional.js';

/** Gives mediabunny the codecs that Node lacks, and the means to reach files by path. */
export async function loadMovieFiles(): Promise<MovieFiles> {
  const purpose = 'Reading and writing movies';
  const server = await optional('@mediabunny/server', purpose, () => import('@mediabunny/server'));
  const av = await optional('node-av', purpose, () => import('node-av'));
  server.registerMediabunnyServer({ hardwareContext: null });
  const { FilePathSource, FilePathTarget } = await import('mediabunny');
  const newFrame = (): Frame => {
    const frame = new av.Frame();
    frame.alloc();
    return frame;
  };
  return {
    // A failure while reading ahead would end the process. It is met again if those bytes are needed.
    source: (path) => new FilePathSource(pathOf(path), { handleUnhandledError: () => {} }),
    target: (path) => pendingFile(pathOf(path), (partial) => new FilePathTarget(partial)),
    // Given any other frame, the encoder of 1.64 first spends 180 ms at 1080p on making a buffer.
    nativePicture({ data, codedWidth: width, codedHeight: height, layout, colorSpace }) {
      const frame = newFrame();
      Object.assign(frame, { width, height, format: av.AV_PIX_FMT_YUV420P });
      frame.sampleAspectRatio = new av.Rational(1, 1);
      av.FFmpegError.throwIfError(frame.allocBuffer());
      // `fromBuffer` only points at the bytes, which are about to be reused.
      const { data: planes, linesize } = frame;
      layout.forEach(({ offset, stride }, plane) => {
        for (let row = 0, from = offset; row < (plane ? height / 2 : height); row++, from += stride)
          planes![plane]!.set(data.subarray(from, from + stride), row * linesize[plane]!);
      });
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

function pathOf(path: string): string {
  return path.startsWith('file:') ? fileURLToPath(path) : path;
}

async function pendingFile(path: string, targetAt: (path: string) => unknown): Promise<PendingFile> {
  const partial = `${path}.${randomUUID().slice(0, 8)}.part`;
  // Made now, so that a folder that is missing or locked is found before any work is done.
  await writeFile(partial, '', { flag: 'wx' });
  let isWhole = false;
  return {
    target: targetAt(partial),
    commit() {
      isWhole = true;
      return rename(partial, path);
    },
    // A whole file that could not be renamed is left where the error says it is.
    discard: async () => (isWhole ? undefined : rm(partial, { force: true })),
  };
}
