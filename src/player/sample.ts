import { defineFilter, type GraphNode } from '../core/index.js';
import type { Pixels } from '../media/pictures.js';
import { capture } from '../readback/capture.js';
import type { Movie } from '../sources/movie.js';

const SIDE = 128;
/** Gifts open and close on black, so their ends say nothing. */
const SHARES = [0.1, 0.3, 0.5, 0.7, 0.9];
/** Many gifts have one key frame. Hops this short keep the decoder going, where a leap would start it again. */
const HOP_SECONDS = 0.3;
const MAX_HOPS = 10;

/** Single pixels, since averages would hide thin art and mix the halves at their seam. */
const pointSample = defineFilter({
  name: 'pointSample',
  inputs: { image: { reach: Infinity, sampling: { filter: 'nearest' } } },
  alpha: 'premultiplied',
  glsl: 'return image(uv);',
});

/** Five frames from across a video, as small squares of premultiplied pixels. It is left at its start. */
export async function sampleFrames(
  video: GraphNode & Pick<Movie, 'duration' | 'seek'>,
  signal: AbortSignal | undefined,
): Promise<Pixels[]> {
  const sampler = video.pipe(pointSample({ outputSize: [SIDE, SIDE] }));
  try {
    const frames = [];
    let time = 0;
    for (const share of SHARES) {
      const target = share * video.duration;
      if (target - time < MAX_HOPS * HOP_SECONDS)
        while ((time += HOP_SECONDS) < target) await video.seek(time, { signal });
      await video.seek((time = target), { signal });
      // The readback runs beside the next seek, and its failure is met at the end.
      const frame = capture(sampler, { premultiplied: true, signal });
      frame.catch(() => {});
      frames.push(frame);
    }
    await video.seek(0, { signal });
    return await Promise.all(frames);
  } finally {
    sampler.dispose();
  }
}
