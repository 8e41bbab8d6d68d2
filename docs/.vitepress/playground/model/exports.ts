import { MovieWriter, type GraphNode, type MovieWriterOptions, type Size } from 'framepipe';
import { packAlphaVideo } from 'framepipe/player';
import { isLive, type Clip } from './assets.js';
import { withSound, type SoundChoice } from './export-sound.js';
import { andAbove } from './nodes.js';
import { lengthOf, STILL_FRAME_RATE, transport } from './transport.js';
import { bench } from './workbench.js';

export interface ExportJob {
  readonly seconds: number;
  /** Missing if the picture keeps its own. */
  readonly size?: Size;
  readonly sound: SoundChoice;
  readonly signal: AbortSignal;
  readonly onProgress: (share: number) => void;
}

const clipsAbove = (node: GraphNode): Clip[] => bench.assetsAbove(node).flatMap(({ clip }) => clip ?? []);
/** Whether it has a camera or a stream. */
export const runsLive = (node: GraphNode): boolean => bench.assetsAbove(node).some(isLive);
const until = (time: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, time - performance.now()));

export const durationOf = (node: GraphNode): number => lengthOf(andAbove(node), clipsAbove(node));

/** The frames of an export. `goTo` puts every clip on one of them. */
function framesOf(
  node: GraphNode,
  { seconds, signal, onProgress }: ExportJob,
): { count: number; frameRate: number; goTo: (index: number) => Promise<void> } {
  const fastest = Math.max(0, ...clipsAbove(node).map((clip) => Math.round(clip.frameRate)));
  const frameRate = Math.min(fastest || STILL_FRAME_RATE, 120);
  const count = Math.max(1, Math.round(seconds * frameRate));
  const start = performance.now();
  async function goTo(index: number): Promise<void> {
    onProgress(index / count);
    if (runsLive(node)) await until(start + (1000 * index) / frameRate);
    await transport.seek((index + 0.5) / frameRate, { signal });
  }
  return { count, frameRate, goTo };
}

/** A camera or a stream cannot wait, so it is recorded live. Anything else goes frame by frame, and none is dropped. */
export function recordMovie(node: GraphNode, container: 'mp4' | 'webm', job: ExportJob): Promise<Blob> {
  // Left to choose, a writer may put VP9 into an MP4, which few players take.
  const format = { container, codec: container === 'mp4' ? 'h264' : undefined, size: job.size } as const;
  const live = runsLive(node);
  return withSound(job.sound, live, (audio) =>
    live
      ? recordLive(node, { ...format, audio }, job)
      : transport.lend(() => recordEachFrame(node, { ...format, audio }, job)),
  );
}

type BlobOptions = Omit<MovieWriterOptions, 'to'>;

async function recordEachFrame(node: GraphNode, options: BlobOptions, job: ExportJob): Promise<Blob> {
  const { signal } = job;
  const { count, frameRate, goTo } = framesOf(node, job);
  const writer = node.pipe(new MovieWriter({ ...options, frameRate }));
  try {
    for (let index = 0; index < count; index++) {
      await goTo(index);
      await writer.addFrame(index / frameRate, { signal });
    }
    return await writer.finish({ signal });
  } finally {
    writer.dispose();
  }
}

async function recordLive(node: GraphNode, options: BlobOptions, job: ExportJob): Promise<Blob> {
  const { seconds, signal, onProgress } = job;
  let failure: Error | undefined;
  const writer = node.pipe(new MovieWriter(options)).on('error', (error) => (failure = error));
  try {
    await writer.start({ signal });
    while (writer.time < seconds) {
      signal.throwIfAborted();
      if (failure) throw failure;
      onProgress(writer.time / seconds);
      await until(performance.now() + 50);
    }
    return await writer.finish({ signal });
  } finally {
    writer.dispose();
  }
}

export function packGift(node: GraphNode, format: 'vap' | 'side-by-side', job: ExportJob): Promise<Blob> {
  const { size, signal } = job;
  return withSound(job.sound, false, (audio) =>
    transport.lend(async () => {
      const { count: frames, frameRate, goTo } = framesOf(node, job);
      const onFrame = ({ index }: { index: number }): Promise<void> => goTo(index);
      return (await packAlphaVideo(node, { format, frames, frameRate, size, audio, onFrame, signal })).file;
    }),
  );
}
