import { isSubsampled, type ImportFrame, type StreamFormat } from '../decode/stream.js';
import { hasYuvPlanes } from '../frames/drawables.js';
import { FrameImporter } from '../frames/frame-importer.js';
import type { FrameOptions } from '../frames/frame-init.js';
import type { Uploading } from '../frames/upload-target.js';
import { correctionFor } from './color-probe.js';

/** Takes one stream's frames. Those that go whole, and were not checked against their planes, are corrected. */
export function frameImporter(format: StreamFormat, uploading: Uploading): ImportFrame {
  const { target } = uploading;
  const { codec } = format.config;
  const importer = new FrameImporter(uploading, codec.slice(0, 4));
  let correction: Promise<FrameOptions> | undefined;
  return async (frame, options) => {
    const taken = await importer.take(frame, options).finally(() => frame.close());
    if (hasYuvPlanes(taken.init) || taken.init.unmanaged) return taken;
    const centredChroma = target.isGpu && isSubsampled(format);
    correction ??= correctionFor(format, target);
    return { ...taken, init: { ...taken.init, centredChroma, ...(await correction) } };
  };
}
