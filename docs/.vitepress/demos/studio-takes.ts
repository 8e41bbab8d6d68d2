import { useEventListener, useRafFn } from '@vueuse/core';
import { defineFilter, type GraphNode, type SwitchOptions, type Transition } from 'framepipe';
import { ref, type Ref } from 'vue';
import { SIZE } from './studio-scenes.js';
import type { Demo } from './use-demo.js';

export const TYPES = ['fade', 'cut', 'fade-through-color', 'slide', 'swipe', 'luma-wipe', 'stinger'] as const;

const iris = defineFilter({
  name: 'iris',
  inputs: {},
  glsl: 'return vec3(length((uv - 0.5) * vec2(1.74, 0.98)));',
});
const banner = defineFilter({
  name: 'banner',
  inputs: {},
  params: { sweep: { type: 'number', default: 0 } },
  alpha: 'straight',
  glsl: `float along = abs(uv.x + 0.2 * uv.y - mix(-0.8, 2.0, sweep));
    return vec4(mix(vec3(1.0, 0.7, 0.33), vec3(0.3, 0.1, 0.5), along), 1.0 - smoothstep(0.7, 0.8, along));`,
});

interface Take {
  readonly name: string;
  /** Its own, so that it stays where it was while a later take covers it. */
  readonly overlay: ReturnType<typeof banner>;
  readonly stopper: AbortController;
  isByHand: boolean;
}

export interface Takes {
  /** The scene that is cued. */
  readonly next: Ref<string>;
  /** The scene that has last had the program to itself, and the one that has it or is coming. */
  readonly onAir: Ref<string>;
  readonly tallied: Ref<string>;
  readonly type: Ref<(typeof TYPES)[number]>;
  /** The T-bar, from 0 to 1. */
  readonly bar: Ref<number>;
  readonly take: (options: SwitchOptions) => void;
  readonly holdBar: () => void;
  readonly moveBar: (event: Event) => void;
}

/** A switcher's panel: takes by the clock or by a T-bar. */
export function useTakes(
  { context, run }: Demo,
  program: Transition,
  scenes: Ref<Record<string, GraphNode>>,
): Takes {
  const generator = { context, outputSize: [SIZE.width, SIZE.height] } as const;
  const matte = iris(generator);
  const [next, onAir, tallied, bar] = [ref('Live'), ref(''), ref(''), ref(0)];
  const type: Takes['type'] = ref('fade');
  /** The last is running, and has interrupted the others. */
  const takes: Take[] = [];
  /** One hold of the bar makes one take, however far the hand goes on. */
  let hand: 'off' | 'holding' | 'done' = 'off';

  function take(options: SwitchOptions): void {
    const [name, overlay, stopper] = [next.value, banner(generator), new AbortController()];
    const { signal } = stopper;
    takes.push({ name, overlay, stopper, isByHand: options.clock === 'manual' });
    const settings = { type: type.value, matte, overlay, easing: 'ease-in-out', signal, ...options } as const;
    run(() =>
      program.switchTo(scenes.value[name]!, settings).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      }),
    );
    follow();
  }

  function follow(): void {
    const running = takes.at(-1);
    const { progress } = program;
    tallied.value = running?.name ?? onAir.value;
    if (!running) return;
    if (progress === 1) return finish(running);
    bar.value = progress;
    if (running.overlay.params.sweep !== progress) running.overlay.set({ sweep: progress });
  }

  function finish({ name }: Take): void {
    const names = Object.keys(scenes.value);
    for (const { overlay } of takes.splice(0)) overlay.dispose();
    onAir.value = name;
    if (next.value === name) next.value = names[(names.indexOf(name) + 1) % names.length]!;
    if (hand === 'holding') hand = 'done';
    bar.value = hand === 'done' ? 1 : 0;
  }

  function moveTo(position: number): void {
    if (!takes.length) {
      bar.value = position;
      // A cut has no middle, so it comes at the bar's end.
      if (position > 0 && (type.value !== 'cut' || position === 1)) take({ clock: 'manual' });
    }
    const running = takes.at(-1);
    // The hand takes over from the clock only once it has caught up with it.
    if (!running || !(running.isByHand ||= position >= program.progress)) return;
    if (position > 0) program.progress = position;
    else {
      running.stopper.abort();
      takes.pop()!.overlay.dispose();
      bar.value = 0;
    }
    follow();
  }

  function moveBar({ target }: Event): void {
    const input = target as HTMLInputElement;
    if (hand !== 'done') moveTo(input.valueAsNumber);
    input.valueAsNumber = bar.value;
  }

  useEventListener(['pointerup', 'pointercancel'], () => {
    if (hand !== 'off' && !takes.length) bar.value = 0;
    hand = 'off';
  });
  useRafFn(follow);
  return { next, onAir, tallied, type, bar, take, holdBar: () => (hand = 'holding'), moveBar };
}
