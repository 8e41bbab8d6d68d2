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
export const hasCamera = (node: GraphNode): boolean =>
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
    for (const { timed } of bench.assetsAbove(node))
      await timed?.clock.seek((index + 0.5) / frameRate, { signal });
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

interface MovieChoice {
  readonly container: 'mp4' | 'webm';
  /** Whether the user asked for it. Only a camera's recording has it. */
  readonly microphone: boolean;
}

/** A camera cannot wait, so it is recorded live. Anything else goes frame by frame, and none is dropped. */
export function recordMovie(node: GraphNode, choice: MovieChoice, job: ExportJob): Promise<Blob> {
  return hasCamera(node)
    ? recordLive(node, choice, job)
    : withClipsHeld(() => recordEachFrame(node, choice, job));
}

async function recordEachFrame(node: GraphNode, { container }: MovieChoice, job: ExportJob): Promise<Blob> {
  const { signal } = job;
  const { count, frameRate, goTo } = framesOf(node, job);
  const writer = node.pipe(new MovieWriter({ container, frameRate, audio: soundOf(node) }));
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

async function recordLive(
  node: GraphNode,
  { container, microphone }: MovieChoice,
  job: ExportJob,
): Promise<Blob> {
  const { seconds, signal, onProgress } = job;
  const audio = microphone ? await openMicrophone() : undefined;
  let writer: MovieWriter | undefined;
  let failure: Error | undefined;
  try {
    writer = node.pipe(new MovieWriter({ container, audio })).on('error', (error) => (failure = error));
    await writer.start({ signal });
    while (writer.time < seconds) {
      signal.throwIfAborted();
      if (failure) throw failure;
      onProgress(writer.time / seconds);
      await until(performance.now() + 50);
    }
    return await writer.finish({ signal });
  } finally {
    writer?.dispose();
    audio?.stop();
  }
}

async function openMicrophone(): Promise<MediaStreamTrack | undefined> {
  try {
    return (await navigator.mediaDevices.getUserMedia({ audio: true })).getAudioTracks()[0];
  } catch (cause) {
    const problem = (cause as Error).message.replace(/\.$/, '');
    throw new Error(`The microphone did not open: ${problem}. Allow it, or record without it.`, { cause });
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
