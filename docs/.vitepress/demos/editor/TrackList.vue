<script setup lang="ts">
import { useElementSize } from '@vueuse/core';
import { computed, shallowRef, useTemplateRef } from 'vue';
import ClipStrip from './ClipStrip.vue';
import type { Edit } from './edit.js';
import { endOf, lengthOf, moved, trackOf, TRACKS, trimmed, type Item, type Project } from './project.js';

const {
  project,
  time,
  selected = undefined,
} = defineProps<{ edit: Edit; project: Project; time: number; selected?: Item }>();
const emit = defineEmits<{
  select: [item: Item];
  preview: [project?: Project];
  commit: [project?: Project];
  seek: [time: number];
}>();

type Part = 'from' | 'to' | 'whole';
const KEY_SECONDS = 0.1;
const { width } = useElementSize(useTemplateRef<HTMLElement>('tracks'));
const drag = shallowRef<{ project: Project; item: Item; part: Part; x: number; span: number }>();

/** The seconds on show. They hold still under a drag. */
const span = computed(() => drag.value?.span ?? 2 * Math.ceil(Math.max(4, ...project.map(endOf)) * 0.55));
const percent = (seconds: number): string => `${(100 * seconds) / span.value}%`;
const ticks = computed(() => {
  const step = [1, 2, 5, 10, 30, 60, 300, 600].find((each) => (each * width.value) / span.value > 48) ?? 3600;
  return Array.from({ length: Math.ceil(span.value / step) }, (_, index) => index * step);
});
const clockOf = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;

// Reordered elements would lose the pointer and the focus.
const itemsOn = (track: string): Item[] =>
  project.filter((item) => trackOf(item) === track).sort((a, b) => a.id - b.id);

function grab({ target, currentTarget, pointerId, clientX, button }: PointerEvent, item: Item): void {
  if (button) return;
  (currentTarget as Element).setPointerCapture(pointerId);
  const part = ((target as HTMLElement).dataset.edge ?? 'whole') as Part;
  drag.value = { project, item, part, x: clientX, span: span.value };
}

function follow({ clientX }: PointerEvent): void {
  if (!drag.value) return;
  const { project: before, item, part, x } = drag.value;
  const seconds = ((clientX - x) / width.value) * span.value;
  emit('preview', part === 'whole' ? moved(before, item, seconds) : trimmed(before, item, part, seconds));
}

function release({ type }: PointerEvent): void {
  drag.value = undefined;
  if (type === 'pointerup') emit('commit');
  else emit('preview');
}

/** Arrows move a clip. With Shift they trim its end, and with Alt too its start. */
function nudge({ shiftKey, altKey }: KeyboardEvent, item: Item, direction: number): void {
  const seconds = direction * KEY_SECONDS;
  if (shiftKey) return emit('commit', trimmed(project, item, altKey ? 'from' : 'to', seconds));
  if (trackOf(item) !== 'Video') return emit('commit', moved(project, item, seconds));
  const row = project.filter((each) => trackOf(each) === 'Video');
  const neighbour = row[row.indexOf(item) + direction];
  if (neighbour) emit('commit', moved(project, item, direction * lengthOf(neighbour) * 0.51));
}
</script>

<template>
  <div ref="tracks" class="tracks">
    <div class="ruler">
      <span v-for="tick in ticks" :key="tick" :style="{ left: percent(tick) }">{{ clockOf(tick) }}</span>
      <input
        type="range"
        aria-label="Position"
        :max="span"
        :step="1 / edit.timeline.frameRate"
        :value="time"
        @input="emit('seek', ($event.target as HTMLInputElement).valueAsNumber)"
      />
    </div>
    <div v-for="track in TRACKS" :key="track" class="track" :class="track" role="group" :aria-label="track">
      <button
        v-for="item in itemsOn(track)"
        :key="item.id"
        :aria-pressed="item.id === selected?.id"
        :style="{ left: percent(item.at), width: percent(lengthOf(item)) }"
        title="Arrows move it. Shift and arrows trim its end, and with Alt its start."
        @focus="emit('select', item)"
        @pointerdown="(emit('select', item), grab($event, item))"
        @pointermove="follow"
        @pointerup="release"
        @pointercancel="release"
        @keydown.left.prevent="nudge($event, item, -1)"
        @keydown.right.prevent="nudge($event, item, 1)"
      >
        <ClipStrip
          v-if="track !== 'Titles' && width"
          :clip="edit.clipOf(item)"
          :item
          :width="(lengthOf(item) / span) * width"
        />
        <i
          v-if="item.overlap"
          class="overlap"
          :style="{ width: `${(100 * item.overlap) / lengthOf(item)}%` }"
        />
        <span>{{ item.name }}</span>
        <i data-edge="from" /><i data-edge="to" />
      </button>
    </div>
    <div class="playhead" :style="{ left: percent(time) }" />
  </div>
</template>

<style scoped>
.tracks {
  position: relative;
  display: grid;
  gap: 4px;
  overflow-x: clip;
  user-select: none;
}
.ruler,
.track {
  position: relative;
  height: 30px;
}
.ruler span {
  position: absolute;
  bottom: 0;
  padding-left: 4px;
  border-left: 1px solid var(--vp-c-divider);
  color: var(--vp-c-text-2);
  font-size: 11px;
}
/* Unseen, and with a thumb of no width, so that it maps to the tracks exactly. */
.ruler input {
  position: absolute;
  width: 100%;
  height: 100%;
  margin: 0;
  appearance: none;
  background: none;
  cursor: col-resize;
  touch-action: pan-y;
}
.ruler input::-webkit-slider-thumb {
  width: 0;
  height: 30px;
  appearance: none;
}
.ruler input::-moz-range-thumb {
  width: 0;
  border: 0;
}
.track {
  --tone: #7048e8;
  border-radius: 7px;
  background: var(--fp-field);
}
.Video {
  --tone: #000;
  height: 56px;
}
.Sound {
  --tone: #087f5b;
  height: 40px;
}
.track button {
  position: absolute;
  overflow: hidden;
  align-items: start;
  justify-content: start;
  height: 100%;
  padding: 0;
  border-color: var(--fp-panel);
  color: #fff;
  background: var(--tone);
  cursor: grab;
  touch-action: pan-y;
}
.track button[aria-pressed='true'] {
  z-index: 1;
  outline: 2px solid var(--vp-c-brand-1);
}
.track span {
  position: relative;
  margin: 4px 12px;
  padding: 0 5px;
  border-radius: 4px;
  background: #0008;
  font-size: 12px;
}
.track i {
  position: absolute;
  inset-block: 0;
}
.overlap {
  left: 0;
  background: linear-gradient(to top left, transparent 50%, #fff9 50%);
}
[data-edge] {
  width: min(10px, 25%);
  cursor: ew-resize;
}
[aria-pressed='true'] [data-edge] {
  background: var(--vp-c-brand-1);
}
[data-edge='from'] {
  left: 0;
}
[data-edge='to'] {
  right: 0;
}
.playhead {
  position: absolute;
  z-index: 2;
  inset-block: 0;
  width: 2px;
  background: var(--vp-c-text-1);
  pointer-events: none;
}
</style>
