<script setup lang="ts">
import type { SceneCamera } from 'framepipe';
import { reactive, ref, shallowRef, watchEffect } from 'vue';
import NodeCanvas from '../theme/NodeCanvas.vue';
import { createGarden, type Garden } from './depth-scene.js';
import { useDemo } from './use-demo.js';

const { context, run } = useDemo();
const garden = shallowRef<Garden>();
const view = reactive({ heading: 0.4, pitch: 0.3, distance: 6, type: 'perspective' as SceneCamera['type'] });
const orbits = ref(!matchMedia('(prefers-reduced-motion: reduce)').matches);
const [cutoff, opacity] = [ref(0.4), ref(1)];
run(async () => (garden.value = await createGarden(context)));

watchEffect(() => {
  const { heading, pitch, distance, type } = view;
  const [flat, height] = [distance * Math.cos(pitch), distance * Math.sin(pitch)];
  const eye = [flat * Math.sin(heading), 0.5 + height, flat * Math.cos(heading)];
  const near = type === 'perspective' ? 0.1 : -10;
  garden.value?.scene.set({ camera: { type, eye, target: [0, 0.5, 0], viewHeight: 0.7 * distance, near } });
});
watchEffect(() => garden.value?.tufts.forEach((tuft) => tuft.set({ alphaCutoff: cutoff.value })));
watchEffect(() => garden.value?.windows.forEach((pane) => pane.set({ opacity: opacity.value })));

// Each frame asks for the next, so the orbit rests while the canvas is out of view.
let shownAt = performance.now();
function orbit(): void {
  const elapsed = Math.min(Math.max(performance.now() - shownAt, 1), 100);
  shownAt = performance.now();
  if (orbits.value) view.heading += elapsed / 4000;
}

function drag({ buttons, movementX, movementY }: PointerEvent): void {
  if (!buttons) return;
  view.heading -= movementX / 150;
  view.pitch = Math.min(Math.max(view.pitch + movementY / 150, 0), 1.5);
}
</script>

<template>
  <div class="columns">
    <NodeCanvas
      :node="garden?.scene"
      style="touch-action: none; cursor: grab"
      @frame="orbit"
      @pointermove="drag"
    />
    <section class="panel">
      <h2>Camera</h2>
      <label>Orbit <input v-model="orbits" type="checkbox" @change="orbit" /></label>
      <label
        >Projection
        <select v-model="view.type">
          <option>perspective</option>
          <option>orthographic</option>
        </select></label
      >
      <label
        >Distance <input v-model.number="view.distance" type="range" min="3" max="12" step="0.1"
      /></label>
      <h2>Layers</h2>
      <label
        >Grass cut-off <input v-model.number="cutoff" type="range" min="0.05" max="1" step="0.01"
      /></label>
      <label>Window opacity <input v-model.number="opacity" type="range" max="1" step="0.01" /></label>
    </section>
  </div>
</template>
