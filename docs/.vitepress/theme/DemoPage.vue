<script setup lang="ts">
import { defineAsyncComponent, type Component } from 'vue';
import NeedsWebgl from './NeedsWebgl.vue';

const props = defineProps<{ name: string; worksWithoutWebgl?: boolean }>();
const DEMOS = import.meta.glob<Component>('../demos/*.vue');
const Demo = defineAsyncComponent(() => DEMOS[`../demos/${props.name}.vue`]!());
</script>

<template>
  <main class="tool demo">
    <slot />
    <ClientOnly v-if="worksWithoutWebgl"><Demo /></ClientOnly>
    <NeedsWebgl v-else><Demo /></NeedsWebgl>
  </main>
</template>

<style>
.demo {
  max-width: 76rem;
  margin: auto;
  padding: 24px 16px 48px;
  font-size: 14px;
}
.demo > h1 {
  font-size: 26px;
  font-weight: 650;
  letter-spacing: -0.02em;
  line-height: 1.2;
}
.demo .header-anchor {
  display: none;
}
.demo > p {
  margin: 6px 0 20px;
  font-size: 15px;
}
/* A wide picture beside a narrow column of panels. */
.demo .columns {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 21rem;
  gap: 16px;
  align-items: start;
}
:where(.demo) canvas {
  display: block;
  width: 100%;
  aspect-ratio: 16 / 9;
  border-radius: 12px;
  background: #000;
}
@media (width < 52rem) {
  .demo .columns {
    grid-template-columns: minmax(0, 1fr);
  }
}
</style>
