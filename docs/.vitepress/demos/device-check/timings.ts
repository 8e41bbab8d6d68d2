import { Display, MovieWriter, Picture, timeFrame, type Context, type GraphNode } from 'framepipe';
import { gaussianBlur, sepia } from 'framepipe/filters';
import { AlphaVideo, type AlphaVideoOptions } from 'framepipe/player';
import { OPAQUE } from './bars.js';
import { barsImage, sample, type Check, type Outcome } from './check.js';
import { routeOf } from './video-checks.js';

/** What a frame may take, at 30 a second. */
const FRAME_MS = 33;
const FRAMES = 30;

function inTime(allowed: number, milliseconds: number, how?: string): Outcome {
  const detail = `${milliseconds.toFixed(1)} of ${allowed} ms allowed${how ? `; ${how}` : ''}`;
  return { verdict: milliseconds <= allowed ? 'pass' : 'fail', detail };
}

function show(node: GraphNode, width: number, height: number): void {
  node.pipe(new Display(Object.assign(document.createElement('canvas'), { width, height })));
}

function filter(name: string, make: () => GraphNode): Check {
  return {
    name,
    async run(context) {
      show((await Picture.load(barsImage(OPAQUE, 1920, 1080), { context })).pipe(make()), 1920, 1080);
      const times = Array.from({ length: 5 }, () => 1000 * timeFrame(context).seconds);
      return inTime(FRAME_MS, times.sort((a, b) => a - b)[2]!, 'median of 5');
    },
  };
}

async function showGift(context: Context, file: Blob, options?: AlphaVideoOptions): Promise<AlphaVideo> {
  const gift = await AlphaVideo.open(file, { context, alphaSide: 'left', premultiplied: true, ...options });
  show(gift, gift.width, gift.height);
  timeFrame(context);
  return gift;
}

function giftFrames(name: string, options?: AlphaVideoOptions): Check {
  return {
    name,
    async run(context) {
      const gift = await showGift(context, await sample('star.mp4'), options);
      const start = performance.now();
      for await (const { index } of gift.frames()) {
        context.render();
        if (index === FRAMES - 1) break;
      }
      // It waits for the GPU.
      timeFrame(context);
      return inTime(FRAME_MS, (performance.now() - start) / FRAMES, routeOf(gift));
    },
  };
}

export const TIMINGS: Check[] = [
  filter('A colour filter at 1080p', sepia),
  filter('A blur at 1080p', () => gaussianBlur({ blurRadiusInPixels: 16 })),
  {
    name: "A gift's first frame",
    async run(context) {
      const file = await sample('star.mp4');
      const start = performance.now();
      await showGift(context, file);
      return inTime(500, performance.now() - start);
    },
  },
  giftFrames('A frame of a 1920×540 gift'),
  giftFrames('The same, by its planes', { videoFrames: 'planes' }),
  {
    name: 'Encoding a frame at 720p',
    needs: ({ encode }) => encode.h264,
    async run(context) {
      const writer = (await Picture.load(barsImage(OPAQUE, 1280, 720), { context })).pipe(new MovieWriter());
      await writer.addFrame();
      const start = performance.now();
      for (let frame = 0; frame < FRAMES; frame++) await writer.addFrame();
      await writer.finish();
      return inTime(FRAME_MS, (performance.now() - start) / FRAMES);
    },
  },
];
