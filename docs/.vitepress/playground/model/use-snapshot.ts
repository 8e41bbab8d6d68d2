import { useElementVisibility } from '@vueuse/core';
import type { FramepipeError } from 'framepipe';
import { onScopeDispose, ref, watch, type Ref } from 'vue';
import { isLost } from './context.js';
import type { Snapshot } from './snapshots.js';

let queue: Promise<unknown> = Promise.resolve();

/**
 * Keeps a canvas showing what `snapshot` gives, but only while it is on screen. It draws again when `snapshot`
 * is replaced, and over and over while `moves`. All such canvases take turns, which leaves the page responsive.
 */
export function useSnapshot(
  canvas: Readonly<Ref<HTMLCanvasElement | null>>,
  snapshot: Readonly<Ref<Snapshot | undefined>>,
  moves: Readonly<Ref<boolean>> = ref(false),
): { drawn: Ref<boolean>; failure: Ref<string | undefined> } {
  const visible = useElementVisibility(canvas);
  const [drawn, failure] = [ref(false), ref<string>()];
  let [running, ended] = [false, false];
  let last: Snapshot | undefined;
  const isDue = (): boolean =>
    !ended && !isLost.value && visible.value && !!snapshot.value && (last !== snapshot.value || moves.value);

  async function draw(): Promise<void> {
    if (!isDue()) return;
    last = snapshot.value!;
    let problem: FramepipeError | undefined;
    const pixels = await last().catch((error: FramepipeError) => void (problem = error));
    // It is drawn again when the context is back.
    if (problem?.code === 'CONTEXT_LOST') return void (last = undefined);
    [drawn.value, failure.value] = [!!pixels, problem?.message];
    if (!pixels || !canvas.value) return;
    const { width, height, data } = pixels;
    Object.assign(canvas.value, { width, height });
    canvas.value.getContext('2d')!.putImageData(new ImageData(data, width, height), 0, 0);
  }

  async function keepUp(): Promise<void> {
    if (running) return;
    for (running = true; isDue();) {
      const start = performance.now();
      await (queue = queue.then(draw));
      // The slower the GPU, the longer the rest, so the main picture keeps most of it.
      const rest = Math.min(Math.max(60, 4 * (performance.now() - start)), 3000);
      if (isDue()) await new Promise((resolve) => setTimeout(resolve, moves.value ? rest : 60));
    }
    running = false;
  }

  watch([visible, snapshot, moves, isLost], keepUp);
  onScopeDispose(() => (ended = true));
  return { drawn, failure };
}
