<script setup lang="ts">
import { useDocumentVisibility, useElementVisibility, useIntervalFn } from '@vueuse/core';
import { inspectFramebuffers, sharedContext, timeFrame } from 'framepipe';
import type { FramebufferReport, FrameTiming } from 'framepipe';
import { computed, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { isLost } from '../model/context.js';
import { andAbove } from '../model/nodes.js';
import { colorOfPass, draws, passes, passesOf, REASONS } from '../model/passes.js';
import { transport } from '../model/transport.js';
import { counted } from '../model/words.js';
import { bench } from '../model/workbench.js';

const visible = useElementVisibility(useTemplateRef('panel'));
const page = useDocumentVisibility();
const fuse = ref(sharedContext().fuse);
const timings = shallowRef<FrameTiming[]>([]);
const framebuffers = shallowRef<FramebufferReport[]>([]);
const programs = ref(0);
let restUntil = 0;

const mebibytes = (list: FramebufferReport[]): string =>
  (list.reduce((sum, { bytes }) => sum + bytes, 0) / 2 ** 20).toFixed(1);
const held = computed(() => framebuffers.value.filter(({ references }) => references));
/** The median of the last five. */
const frameTime = computed(() => {
  const sorted = timings.value.map(({ seconds }) => 1000 * seconds).sort((a, b) => a - b);
  return sorted[sorted.length >> 1]?.toFixed(1) ?? '–';
});

function measure(): void {
  if (isLost.value || !visible.value || page.value === 'hidden' || transport.exporting.value) return;
  const context = sharedContext();
  framebuffers.value = inspectFramebuffers(context).sort((a, b) => b.references - a.references);
  programs.value = context.stats.programsLinked;
  const start = performance.now();
  if (start < restUntil || !passes.value.length || (!transport.playing.value && timings.value.length === 5))
    return;
  timings.value = [...timings.value.slice(-4), timeFrame(context)];
  // Timing blocks the page, so it is given a twentieth of the time at most.
  restUntil = start + 20 * (performance.now() - start);
}
useIntervalFn(measure, 700);

watch(fuse, () => {
  sharedContext().fuse = fuse.value;
  bench.revision.value++;
});
watch(bench.revision, () => ([timings.value, restUntil] = [[], 0]));

const cardsIn = (pass: number): string[] =>
  [...andAbove(bench.shown.value!)]
    .filter((card) => passesOf(card).includes(pass))
    .map((card) => bench.titleOf(card));

function trim(): void {
  sharedContext().trim();
  measure();
}
</script>

<template>
  <section ref="panel" class="panel" aria-label="Inspector">
    <div class="row">
      <h2>Inspector</h2>
      <label>Fusion <input v-model="fuse" type="checkbox" role="switch" /></label>
    </div>
    <dl>
      <div>
        <dt>Draws</dt>
        <dd>{{ draws }}</dd>
      </div>
      <div title="Drawing every pass and waiting for the GPU. Decoding and thumbnails are left out.">
        <dt>Frame, ms</dt>
        <dd>{{ frameTime }}</dd>
      </div>
      <div title="Since the page opened, with those of the thumbnails and the gallery.">
        <dt>Compiled</dt>
        <dd>{{ programs }}</dd>
      </div>
    </dl>
    <ol aria-label="Passes" class="stack">
      <li v-for="(pass, index) in passes" :key="index" :style="{ borderColor: colorOfPass(index) }">
        <span class="pass-badge" :style="{ background: colorOfPass(index) }">{{ index + 1 }}</span>
        <b>{{ cardsIn(index).join(' + ') || 'Output' }}</b>
        <p class="code">{{ pass.stages.join(' → ') }}</p>
        <p>
          {{ counted(pass.draws, 'draw') }} to a {{ pass.size.join('×') }} {{ pass.target }}.
          {{ REASONS[pass.reason] }}
        </p>
      </li>
    </ol>
    <details>
      <summary>
        Cache: {{ held.length }} of {{ framebuffers.length }} in use, {{ mebibytes(held) }} of
        {{ mebibytes(framebuffers) }}&nbsp;MiB
      </summary>
      <table class="code" aria-label="Framebuffers">
        <thead>
          <tr>
            <th>Size</th>
            <th>Format</th>
            <th>Filled by</th>
            <th>Refs</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="(each, index) in framebuffers" :key="index" :class="{ idle: !each.references }">
            <td>{{ each.size.join('×') }}</td>
            <td>{{ each.format }}</td>
            <td>{{ each.drawnInto ? 'draw' : 'upload' }}</td>
            <td>{{ each.references }}</td>
          </tr>
        </tbody>
      </table>
      <p>
        References are counted between frames. A pass returns its framebuffer after the last read, so it waits
        here at 0. The small ones serve the thumbnails.
      </p>
      <button @click="trim">Free the idle ones</button>
    </details>
  </section>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: repeat(3, 1fr);
  gap: 6px;
  margin: 0;
}
dl div {
  padding: 6px 10px;
  border-radius: 8px;
  background: var(--fp-field);
}
dt {
  color: var(--vp-c-text-2);
  font-size: 11px;
}
dd {
  margin: 0;
  font-size: 20px;
  font-variant-numeric: tabular-nums;
  font-weight: 600;
}
li {
  padding-left: 9px;
  border-left: 3px solid;
  overflow-wrap: anywhere;
}
li b {
  margin-left: 6px;
}
li p,
details p {
  font-size: 12px;
}
li .code {
  font-size: 11px;
}
table {
  width: 100%;
  text-align: left;
}
.idle {
  color: var(--vp-c-text-2);
}
[role='switch'] {
  width: 32px;
  height: 18px;
  margin: 0;
  border-radius: 9px;
  appearance: none;
  background: radial-gradient(circle, #fff 6px, #0000 7px) 0 / 18px no-repeat var(--vp-c-text-3);
  cursor: pointer;
  transition: background 0.15s;
}
[role='switch']:checked {
  background-color: var(--vp-c-brand-3);
  background-position: 100%;
}
</style>
