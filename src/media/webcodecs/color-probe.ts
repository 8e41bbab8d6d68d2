import { withinTime } from '../../base/abort.js';
import type { Size } from '../../base/geometry.js';
import type { StreamFormat } from '../decode/stream.js';
import { Findings } from '../findings.js';
import type { ColorSpace, FrameOptions } from '../frames/frame-init.js';
import type { UploadTarget } from '../frames/upload-target.js';
import { conversionGiving, correctionBetween, type YuvConversion } from '../frames/yuv-conversion.js';
import { BrowserDecoder } from './browser-decoder.js';
import { probeLike, type ProbeFrame } from './probe-frame.js';

const PATIENCE_MS = 5000;

const findings = /* @__PURE__ */ new Findings();

/**
 * What to say of a stream's frames that the browser converts, so that they look as their planes would have. No browser
 * says how it converts, and its frames' tags are not what it goes by. So it is given a known colour, in the same codec
 * and under the same tags.
 */
export async function correctionFor(format: StreamFormat, target: UploadTarget): Promise<FrameOptions> {
  const { colorSpace } = format.config;
  const { matrix, fullRange, primaries, transfer } = colorSpace as ColorSpace & YuvConversion;
  const probe = probeLike(format);
  if (!probe || matrix === 'rgb') return {};
  // A browser that maps HDR does so from more bits than it would give us.
  const unmanaged = transfer !== 'pq' && transfer !== 'hlg';
  const used = await findings.of([probe.config, format.tags, colorSpace, target.isGpu], () =>
    decodeProbe(probe, format, (drawable, size) =>
      conversionGiving(target.tryUpload({ drawable, unmanaged }, size)!.data),
    ),
  );
  // A browser that did more than apply a matrix has mapped gamut and tones by itself.
  if (!used) return { unmanaged };
  const correction = correctionBetween(used, { matrix, fullRange });
  return { unmanaged, correction, colorSpace: { matrix: used.matrix, primaries, transfer } };
}

async function decodeProbe<Result>(
  { config, data }: ProbeFrame,
  format: StreamFormat,
  look: (frame: VideoFrame, size: Size) => Result,
): Promise<Result> {
  const frames: VideoFrame[] = [];
  const decoder = new BrowserDecoder({
    output: (frame) => frames.push(frame as VideoFrame),
    error: () => {},
  });
  try {
    decoder.configure({ ...config, colorSpace: format.config.colorSpace });
    await decoder.decode({ type: 'key', timestamp: 0, data });
    await withinTime(PATIENCE_MS, () => decoder.flush());
    return look(frames[0]!, [config.codedWidth, config.codedHeight]);
  } finally {
    frames.forEach((frame) => frame.close());
    decoder.close();
  }
}
