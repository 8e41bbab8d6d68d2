<script setup lang="ts">
import type { Histogram } from 'framepipe/filters';
import { computed } from 'vue';

const { counts = undefined } = defineProps<{ counts?: Histogram }>();
const FILLS = { red: '#e5484d', green: '#30a46c', blue: '#3e63dd' } as const;

const shapes = computed(() => {
  if (!counts) return [];
  const channels = Object.entries(FILLS).map(([name, fill]) => ({
    fill,
    bins: counts[name as keyof typeof FILLS],
  }));
  // What has clipped would dwarf the rest.
  const tallest = Math.max(1, ...channels.flatMap(({ bins }) => [...bins.subarray(1, -1)]));
  return channels.map(({ fill, bins }) => ({
    fill,
    points: `0,64 ${Array.from(bins, (count, level) => `${level},${64 - 62 * Math.sqrt(count / tallest)}`).join(' ')} 255,64`,
  }));
});
</script>

<template>
  <svg class="photo-histogram" viewBox="0 0 255 64" role="img" aria-label="Histogram">
    <polygon v-for="shape in shapes" :key="shape.fill" v-bind="shape" />
  </svg>
</template>

<style>
.photo-histogram {
  border-radius: 7px;
  background: #111;
}
.photo-histogram polygon {
  mix-blend-mode: screen;
}
</style>
