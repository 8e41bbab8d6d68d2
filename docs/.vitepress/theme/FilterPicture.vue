<script setup lang="ts">
import { defineAsyncComponent } from 'vue';

defineProps<{ name: string }>();

// The engine loads with the first picture, so the manual's other pages go without it.
const ExampleCanvas = defineAsyncComponent(() => import('../playground/components/ExampleCanvas.vue'));
</script>

<template>
  <span class="filter-picture" role="img" :aria-label="`${name} on a sample picture`">
    <ClientOnly><ExampleCanvas :name /></ClientOnly>
  </span>
</template>

<style scoped>
.filter-picture {
  display: block;
  overflow: hidden;
  aspect-ratio: 16 / 9;
  border-radius: 8px;
  background: var(--vp-c-bg-soft);
}
</style>
