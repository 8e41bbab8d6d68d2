import { Movie, MovieWriter, type GraphNode } from 'framepipe';
import { AlphaVideo, packAlphaVideo } from 'framepipe/player';
import type { Clip } from './assets.js';
import { bench } from './workbench.js';

const STILL_SECONDS = 3;
const STILL_FRAME_RATE = 30;

export interface ExportJob {
  readonly seconds: number;
  readonly signal: AbortSignal;
  readonly onProgress: (share: number) => void;
}

const clipsAbove = (node: GraphNode): Clip[] => bench.assetsAbove(node).flatMap(({ clip }) => clip ?? []);
const hasCamera = (node: GraphNode): boolean =>
  bench.assetsAbove(node).some(({ spec }) => spec.kind === 'camera');
const until = (time: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, time - performance.now()));

/** That of the longest clip in it. */
export function durationOf(node: GraphNode): number {
  return Math.max(0, ...clipsAbove(node).map((clip) => clip.duration)) || STILL_SECONDS;
}

/** The frames of an export. `goTo` puts every clip on one of them, and loops the shorter clips. */
function framesOf(
  node: GraphNode,
  { seconds, signal, onProgress }: ExportJob,
): { count: number; frameRate: number; goTo: (index: number) => Promise<void> } {
  const clips = clipsAbove(node);
  const fastest = Math.max(0, ...clips.map((clip) => Math.round(clip.frameRate)));
  const frameRate = Math.min(fastest || STILL_FRAME_RATE, 120);
  const count = Math.max(1, Math.round(seconds * frameRate));
  const start = performance.now();
  async function goTo(index: number): Promise<void> {
    onProgress(index / count);
    if (hasCamera(node)) await until(start + (1000 * index) / frameRate);
    await Promise.all(
      clips.map((clip) => clip.seek(((index + 0.5) / frameRate) % clip.duration, { signal })),
    );
  }
  return { count, frameRate, goTo };
}

/** The first clip that has sound. */
function soundOf(node: GraphNode): Movie | AlphaVideo | undefined {
  return clipsAbove(node)
    .filter((clip) => clip instanceof Movie || clip instanceof AlphaVideo)
    .find((clip) => clip.hasAudio);
}

async function withClipsHeld<Result>(job: () => Promise<Result>): Promise<Result> {
  bench.exporting.value = true;
  return job().finally(() => (bench.exporting.value = false));
}

/** Frame by frame, so that none is dropped. A camera cannot wait, so it is recorded live. */
export async function recordMovie(node: GraphNode, container: 'mp4' | 'webm', job: ExportJob): Promise<Blob> {
  const { seconds, signal, onProgress } = job;
  const isLive = hasCamera(node);
  const { count, frameRate, goTo } = framesOf(node, job);
  const writer = new MovieWriter({ container, ...(!isLive && { frameRate, audio: soundOf(node) }) });
  node.pipe(writer);

  async function recordLive(): Promise<void> {
    let failure: Error | undefined;
    await writer.on('error', (error) => (failure = error)).start({ signal });
    for (; writer.time < seconds; await until(performance.now() + 50)) {
      signal.throwIfAborted();
      if (failure) throw failure;
      onProgress(writer.time / seconds);
    }
  }
  async function recordEachFrame(): Promise<void> {
    for (let index = 0; index < count; index++) {
      await goTo(index);
      await writer.addFrame(index / frameRate, { signal });
    }
  }
  try {
    await (isLive ? recordLive() : withClipsHeld(recordEachFrame));
    return await writer.finish({ signal });
  } finally {
    writer.dispose();
  }
}

export function packGift(node: GraphNode, format: 'vap' | 'side-by-side', job: ExportJob): Promise<Blob> {
  const { count, frameRate, goTo } = framesOf(node, job);
  const sound = soundOf(node);
  // The packer takes a clip's sound along with its length.
  const frames = sound && Math.round(sound.duration * frameRate) === count ? sound : count;
  return withClipsHeld(async () => {
    const onFrame = ({ index }: { index: number }): Promise<void> => goTo(index);
    return (await packAlphaVideo(node, { format, frames, frameRate, onFrame, signal: job.signal })).file;
  });
}
