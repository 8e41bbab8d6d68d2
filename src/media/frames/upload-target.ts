import type { Size } from '../../base/geometry.js';
import type { ParamSpecs } from '../../base/params.js';
import type { Texels } from '../../base/texels.js';
import type { Pixels } from '../pictures.js';

/**
 * How the browser's video frames reach the GPU.
 * - `planes` copies their YUV planes out and converts them here, the same in every browser. From a hardware decoder or
 *   a camera, that is a readback.
 * - `whole` has the browser convert them, in its own way, with no readback.
 * - `auto` is `whole` on a GPU, wherever the browser is seen to give the right colours, and otherwise `planes`.
 */
export type VideoFrames = 'auto' | 'planes' | 'whole';

export const VIDEO_FRAMES = {
  videoFrames: { type: 'choice', options: ['auto', 'planes', 'whole'], default: 'auto' },
} as const satisfies ParamSpecs;

/** The context that frames are bound for, as far as choosing their way there needs to know it. */
export interface UploadTarget {
  /** On a software rasteriser, reading a frame back costs no more than a copy. */
  readonly isGpu: boolean;
  /** What an upload leaves in a texture, unless the context is lost. It waits for the GPU. */
  tryUpload(texels: Texels, size: Size): Pixels | undefined;
}

/** Where a source's frames are bound, and how they are to get there. */
export interface Uploading {
  readonly target: UploadTarget;
  readonly videoFrames: VideoFrames;
}
