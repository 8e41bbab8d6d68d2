<script setup lang="ts">
import { useIntervalFn, watchThrottled } from '@vueuse/core';
import { inspectNode, sharedContext, type GraphNode, type Size } from 'framepipe';
import { Columns2, Grid2x2, Pause, Play } from 'lucide-vue-next';
import { ref, shallowRef, useTemplateRef, watch } from 'vue';
import NodeCanvas from '../../theme/NodeCanvas.vue';
import { attempt } from '../../theme/notices.js';
import { beforeOf } from '../model/before.js';
import { isLost } from '../model/context.js';
import { handlesOf, type Handle } from '../model/handles.js';
import { gapAbove } from '../model/nodes.js';
import { draws, passes } from '../model/passes.js';
import { rereadOn } from '../model/reread.js';
import { transport } from '../model/transport.js';
import { counted } from '../model/words.js';
import { bench } from '../model/workbench.js';

const { shown, selected, revision } = bench;
const { playing, playhead, duration } = transport;
// The frame has the picture's shape, and rounding would otherwise leave a sliver of checkerboard.
const OPTIONS = { fit: 'fill', pauseOutOfView: false } as const;
const after = useTemplateRef('after');
const frame = useTemplateRef('frame');
const [comparing, checked, split] = [ref(false), ref(true), ref(50)];
const size = shallowRef<Size>([16, 9]);
const problem = ref<string>();
const before = shallowRef<GraphNode>();

watch([revision, comparing], (_now, _then, onCleanup) => {
  const made = comparing.value && shown.value ? beforeOf(shown.value) : undefined;
  before.value = made?.node;
  onCleanup(() => made?.dispose());
});

/** Where the user has put the playhead, until the clips are there. */
const sought = ref<number>();
useIntervalFn(() => transport.readPlayhead(), 100);

async function seek({ target }: Event): Promise<void> {
  const time = (sought.value = (target as HTMLInputElement).valueAsNumber);
  await transport.stopAt(time).finally(() => sought.value === time && (sought.value = undefined));
  revision.value++;
}

function look(): void {
  const [node, display] = [shown.value, after.value?.display];
  if (!node || !display || isLost.value) return;
  const report = inspectNode(node);
  const [loose] = gapAbove(node) ?? [];
  problem.value = report.size
    ? undefined
    : (report.error?.message ?? (loose && `Connect every input of ${bench.titleOf(loose)}.`));
  if (report.size && String(report.size) !== String(size.value)) size.value = report.size;
  passes.value = report.size ? sharedContext().explain(display).passes : [];
}
// A camera may turn and the page may be resized, so edits are not the only reason to look.
watchThrottled([revision, comparing], look, { throttle: 100, trailing: true, flush: 'post' });
useIntervalFn(look, 1000);

const handles = rereadOn([revision, playhead], () =>
  selected.value && !comparing.value ? handlesOf(selected.value) : [],
);

function drag(handle: Handle, event: PointerEvent): void {
  const dot = event.target as HTMLElement;
  if (event.type === 'pointerdown') return dot.setPointerCapture(event.pointerId);
  if (!dot.hasPointerCapture(event.pointerId)) return;
  const { x, y, width, height } = frame.value!.getBoundingClientRect();
  const within = (share: number): number => Math.min(Math.max(share, 0), 1);
  void attempt(() =>
    handle.moveTo([within((event.clientX - x) / width), within((event.clientY - y) / height)]),
  );
}
</script>

<template>
  <section class="stage" aria-label="Preview">
    <div class="well">
      <div
        v-show="!problem"
        ref="frame"
        class="frame"
        :class="{ checked }"
        :style="{ '--shape': size[0] / size[1] }"
      >
        <NodeCanvas
          ref="after"
          class="after"
          role="img"
          aria-label="The output"
          :node="shown"
          :options="OPTIONS"
        />
        <template v-if="comparing">
          <NodeCanvas
            class="before"
            :node="before"
            :options="OPTIONS"
            :style="{ clipPath: `inset(0 ${100 - split}% 0 0)` }"
          />
          <input v-model.number="split" type="range" step="0.5" aria-label="Before and after" />
          <span class="divider" :style="{ left: `${split}%` }"><b>Before</b><b>After</b></span>
        </template>
        <span
          v-for="(handle, index) in handles"
          :key="index"
          class="handle"
          :title="handle.title"
          :style="{ left: `${100 * handle.at[0]}%`, top: `${100 * handle.at[1]}%` }"
          @pointerdown="drag(handle, $event)"
          @pointermove="drag(handle, $event)"
        />
      </div>
      <p v-if="problem">{{ problem }}</p>
    </div>
    <div class="bar">
      <button :aria-label="playing ? 'Pause' : 'Play'" @click="playing = !playing">
        <component :is="playing ? Pause : Play" />
      </button>
      <template v-if="duration">
        <input
          type="range"
          aria-label="Playhead"
          :max="duration"
          step="any"
          :value="sought ?? playhead"
          @input="attempt(() => seek($event))"
        />
        <span class="code time">{{ playhead.toFixed(2) }} s</span>
      </template>
      <button :aria-pressed="comparing" aria-label="Compare" @click="comparing = !comparing">
        <Columns2 /><span class="word">Compare</span>
      </button>
      <button
        :aria-pressed="checked"
        aria-label="Checkerboard"
        title="A checkerboard behind alpha"
        @click="checked = !checked"
      >
        <Grid2x2 />
      </button>
      <span v-if="isLost" class="facts" role="status">Waiting for the GPU to come back…</span>
      <span v-else-if="passes.length" class="facts code"
        ><span class="word">{{ size.join('×') }} · </span><b>{{ counted(draws, 'draw') }}</b></span
      >
    </div>
  </section>
</template>

<style scoped>
.stage {
  display: grid;
  overflow: hidden;
  grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
  border: 1px solid var(--vp-c-divider);
  border-radius: 12px;
  background: var(--fp-stage);
  container-type: inline-size;
}
.well {
  display: grid;
  place-items: center;
  container-type: size;
}
.well p {
  padding: 1rem;
}
.frame {
  position: relative;
  overflow: hidden;
  width: min(100cqw, 100cqh * var(--shape));
  height: min(100cqh, 100cqw / var(--shape));
}
canvas,
.frame input {
  position: absolute;
  width: 100%;
  height: 100%;
}
canvas {
  background: #000;
}
.checked canvas {
  background: var(--fp-checks);
}
.frame input {
  margin: 0;
  opacity: 0;
  cursor: ew-resize;
}
.divider {
  position: absolute;
  width: 2px;
  height: 100%;
  margin-left: -1px;
  background: #fff;
  pointer-events: none;
}
input:focus-visible + .divider {
  box-shadow: 0 0 0 2px var(--vp-c-brand-1);
}
.divider b {
  position: absolute;
  top: 8px;
  left: 10px;
  padding: 1px 8px;
  border-radius: 9px;
  color: #fff;
  background: #000a;
  font-size: 11px;
}
.divider b:first-child {
  right: 10px;
  left: auto;
}
.handle,
.divider::after {
  position: absolute;
  width: 22px;
  height: 22px;
  border: 3px solid #fff;
  border-radius: 50%;
  box-shadow: 0 0 4px #000;
  translate: -50% -50%;
}
.divider::after {
  content: '';
  top: 50%;
  left: 50%;
  background: var(--vp-c-brand-3);
}
.handle {
  cursor: move;
  touch-action: none;
}
.bar {
  display: flex;
  gap: 6px;
  align-items: center;
  padding: 6px 12px 6px 6px;
  border-top: 1px solid var(--vp-c-divider);
  background: var(--fp-panel);
}
.bar input {
  flex: 1;
}
.bar .code {
  flex: none;
}
.time {
  min-width: 3rem;
}
@container (width < 460px) {
  .word {
    display: none;
  }
}
.facts {
  margin-left: auto;
  color: var(--vp-c-text-2);
}
.facts b {
  color: var(--vp-c-text-1);
}
</style>
