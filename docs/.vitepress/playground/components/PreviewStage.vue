<script setup lang="ts">
import { useIntervalFn, watchThrottled } from '@vueuse/core';
import { inspectNode, sharedContext, type Filter, type Point, type Size } from 'framepipe';
import { Columns2, Grid2x2, Pause, Play } from 'lucide-vue-next';
import { ref, shallowRef, useTemplateRef } from 'vue';
import NodeCanvas from '../../theme/NodeCanvas.vue';
import { attempt } from '../../theme/notices.js';
import { isLost } from '../model/context.js';
import { andAbove, feedsOf, isFilter, isImported, originOf } from '../model/nodes.js';
import { draws, passes } from '../model/passes.js';
import { rereadOn } from '../model/reread.js';
import { counted } from '../model/words.js';
import { bench } from '../model/workbench.js';

const { shown, selected, playing, revision } = bench;
// The frame has the picture's shape, and rounding would otherwise leave a sliver of checkerboard.
const OPTIONS = { fit: 'fill', pauseOutOfView: false } as const;
const after = useTemplateRef('after');
const frame = useTemplateRef('frame');
const [comparing, checked, split] = [ref(false), ref(true), ref(50)];
const size = shallowRef<Size>([16, 9]);
const problem = ref<string>();
const origin = rereadOn([bench.cards], () => shown.value && originOf(shown.value));

function look(): void {
  const [node, display] = [shown.value, after.value?.display];
  if (!node || !display || isLost.value) return;
  const report = inspectNode(node);
  const loose = [...andAbove(node)].find((each) => feedsOf(each).includes(undefined));
  problem.value = report.size
    ? undefined
    : (report.error?.message ?? (loose && `Connect every input of ${bench.titleOf(loose)}.`));
  if (report.size && String(report.size) !== String(size.value)) size.value = report.size;
  passes.value = report.size ? sharedContext().explain(display).passes : [];
}
// A camera may turn and the page may be resized, so edits are not the only reason to look.
watchThrottled([revision, comparing], look, { throttle: 100, trailing: true, flush: 'post' });
useIntervalFn(look, 1000);

/** From a filter's coordinates, or back to them. */
const onScreen = (filter: Filter, [x, y]: Point): Point => [x, isImported(filter) ? 1 - y : y];

/** The selected filter's centres, which can be dragged on the picture. */
const handles = rereadOn([revision], () => {
  const filter = selected.value;
  if (!isFilter(filter) || comparing.value) return [];
  return Object.entries(filter.definition.params ?? {})
    .filter(([name, { type }]) => type === 'point' && !/size/i.test(name))
    .map(([name]) => ({ filter, name, at: onScreen(filter, filter.params[name] as Point) }));
});

function drag({ filter, name }: (typeof handles.value)[number], event: PointerEvent): void {
  const handle = event.target as HTMLElement;
  if (event.type === 'pointerdown') return handle.setPointerCapture(event.pointerId);
  if (!handle.hasPointerCapture(event.pointerId)) return;
  const { x, y, width, height } = frame.value!.getBoundingClientRect();
  const shares = onScreen(filter, [(event.clientX - x) / width, (event.clientY - y) / height]);
  const at = shares.map((share) => Math.round(1000 * Math.min(Math.max(share, 0), 1)) / 1000);
  void attempt(() => bench.set(filter, { [name]: at }));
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
          <NodeCanvas class="before" :node="origin" :style="{ clipPath: `inset(0 ${100 - split}% 0 0)` }" />
          <input v-model.number="split" type="range" step="0.5" aria-label="Before and after" />
          <span class="divider" :style="{ left: `${split}%` }"><b>Before</b><b>After</b></span>
        </template>
        <span
          v-for="handle in handles"
          :key="handle.name"
          class="handle"
          :title="handle.name"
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
      <button :aria-pressed="comparing" @click="comparing = !comparing"><Columns2 />Compare</button>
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
        >{{ size.join('×') }} · <b>{{ counted(draws, 'draw') }}</b></span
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
.facts {
  margin-left: auto;
  color: var(--vp-c-text-2);
}
.facts b {
  color: var(--vp-c-text-1);
}
</style>
