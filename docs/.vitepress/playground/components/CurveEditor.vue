<script setup lang="ts">
import type { Point } from 'framepipe';
import { splineThrough } from 'framepipe/filters';
import { Plus, RotateCcw, Trash2 } from 'lucide-vue-next';
import { computed, nextTick, ref, useTemplateRef } from 'vue';
import { without } from '../model/lists.js';
import { CHANNELS, knotsOf, TOP, toPoints, widestGap, withKnotAt, withKnotMoved } from '../model/curves.js';
import type { Channel } from '../model/curves.js';
import NumberField from './NumberField.vue';

const { curves } = defineProps<{ curves: Readonly<Record<Channel, readonly Point[]>> }>();
const emit = defineEmits<{ set: [channel: Channel, points: readonly Point[] | undefined] }>();

const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

const plot = useTemplateRef('plot');
const channel = ref<Channel>('rgbCompositeControlPoints');
const knots = computed(() => knotsOf(curves[channel.value]));
const picked = ref(0);
/** An undo or another channel may have fewer knots. */
const current = computed(() => Math.min(picked.value, knots.value.length - 1));
const knot = computed(() => knots.value[current.value]!);
/** From the pointer to the knot that it holds, so that a click moves nothing. */
let grip: Point = [0, 0];

function lineOf(points: readonly Point[]): string {
  const curve = splineThrough(points);
  return Array.from({ length: TOP + 1 }, (_, x) => `${x},${TOP * (1 - curve(x / TOP))}`).join(' ');
}

const set = (changed: readonly Point[]): void => emit('set', channel.value, toPoints(changed));
const moveTo = (place: Point): void => set(withKnotMoved(knots.value, current.value, place));

async function focusOn(index: number): Promise<void> {
  picked.value = index;
  await nextTick();
  plot.value?.querySelectorAll('button')[index]?.focus({ preventScroll: true });
}

function add(place: Point): void {
  const { added, index } = withKnotAt(knots.value, place);
  set(added);
  void focusOn(index);
}

function remove(): void {
  if (knots.value.length <= 2) return;
  const index = current.value;
  set(without(knots.value, index));
  void focusOn(Math.max(index - 1, 0));
}

function levelsAt({ clientX, clientY }: PointerEvent): Point {
  const { left, bottom, width, height } = plot.value!.getBoundingClientRect();
  return [(TOP * (clientX - left)) / width, (TOP * (bottom - clientY)) / height];
}

/** Takes hold of a knot, or of a new one under the pointer. */
function grab(event: PointerEvent, index?: number): void {
  const [x, y] = levelsAt(event);
  const [heldX, heldY] = index === undefined ? [x, y] : knots.value[index]!;
  grip = [heldX - x, heldY - y];
  if (index === undefined) add([x, y]);
  else void focusOn(index);
  plot.value!.setPointerCapture(event.pointerId);
}

function drag(event: PointerEvent): void {
  if (!plot.value!.hasPointerCapture(event.pointerId)) return;
  const [x, y] = levelsAt(event);
  moveTo([x + grip[0], y + grip[1]]);
}

function nudge(event: KeyboardEvent): void {
  const arrow = ARROWS[event.key];
  if (!arrow) return;
  event.preventDefault();
  const step = event.shiftKey ? 10 : 1;
  moveTo([knot.value[0] + step * arrow[0], knot.value[1] + step * arrow[1]]);
}
</script>

<template>
  <div class="stack" :style="{ '--ink': CHANNELS[channel].ink }">
    <div class="row channels" role="group" aria-label="Channel">
      <button
        v-for="({ title }, name) in CHANNELS"
        :key="name"
        :aria-pressed="name === channel"
        @click="channel = name"
      >
        {{ title }}
      </button>
    </div>
    <!-- A press would otherwise move the focus off the knot, and so end its step of undo. -->
    <div
      ref="plot"
      class="plot"
      role="group"
      :aria-label="`${CHANNELS[channel].title} curve`"
      @mousedown.prevent
      @pointerdown.left.self="grab"
      @pointermove="drag"
    >
      <svg :viewBox="`0 0 ${TOP} ${TOP}`" preserveAspectRatio="none" aria-hidden="true">
        <path class="grid" d="M64 0V255M128 0V255M191 0V255M0 64H255M0 128H255M0 191H255" />
        <polyline
          v-for="({ ink }, name) in CHANNELS"
          :key="name"
          :class="{ other: name !== channel }"
          :points="lineOf(curves[name])"
          :stroke="ink"
        />
      </svg>
      <button
        v-for="([x, y], index) in knots"
        :key="index"
        class="knot"
        :class="{ current: index === current }"
        :aria-label="`Point ${index + 1}: ${Math.round(x)} to ${Math.round(y)}`"
        title="Drag it, or use the arrows. Delete removes it."
        :style="{ left: `${(100 * x) / TOP}%`, top: `${100 - (100 * y) / TOP}%` }"
        @focus="picked = index"
        @pointerdown.left="grab($event, index)"
        @keydown="nudge"
        @keydown.delete="remove"
      />
    </div>
    <div class="row levels">
      <small>In</small>
      <NumberField label="Input level" :value="Math.round(knot[0])" whole @set="moveTo([$event, knot[1]])" />
      <small>Out</small>
      <NumberField label="Output level" :value="Math.round(knot[1])" whole @set="moveTo([knot[0], $event])" />
      <button class="quiet" aria-label="Add a point" title="Add a point" @click="add(widestGap(knots))">
        <Plus />
      </button>
      <button
        class="quiet"
        :disabled="knots.length <= 2"
        aria-label="Remove the point"
        title="Remove the point"
        @click="remove"
      >
        <Trash2 />
      </button>
      <button
        class="quiet"
        aria-label="Reset the curve"
        title="Reset the curve"
        @click="emit('set', channel, undefined)"
      >
        <RotateCcw />
      </button>
    </div>
  </div>
</template>

<style scoped>
.channels,
.levels {
  gap: 4px;
}
.channels button {
  flex: 1;
  height: 26px;
}
.plot {
  position: relative;
  height: clamp(140px, 24vh, 260px);
  margin: 0 7px;
  outline: 1px solid var(--vp-c-divider);
  background: var(--vp-c-bg-alt);
  cursor: crosshair;
  touch-action: none;
}
svg:not(.lucide) {
  overflow: visible;
  width: 100%;
  height: 100%;
  pointer-events: none;
}
.grid,
polyline {
  fill: none;
  vector-effect: non-scaling-stroke;
}
.grid {
  stroke: var(--vp-c-divider);
}
polyline {
  stroke-width: 2;
}
.other {
  opacity: 0.35;
  stroke-width: 1;
}
.knot {
  position: absolute;
  width: 12px;
  height: 12px;
  padding: 0;
  border: 2px solid var(--ink);
  border-radius: 50%;
  background: var(--fp-panel);
  cursor: move;
  touch-action: none;
  translate: -50% -50%;
}
.knot.current {
  background: var(--ink);
}
/* A finger needs more than the dot. */
.knot::after {
  content: '';
  position: absolute;
  inset: -8px;
}
small {
  color: var(--vp-c-text-2);
}
</style>
