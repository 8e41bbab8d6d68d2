<script setup lang="ts">
import { toRef, useTemplateRef } from 'vue';
import type { Snapshot } from '../model/snapshots.js';
import { useSnapshot } from '../model/use-snapshot.js';

const props = defineProps<{ snapshot: Snapshot | undefined; moves?: boolean }>();
const canvas = useTemplateRef('canvas');
const { drawn, failure } = useSnapshot(canvas, toRef(props, 'snapshot'), toRef(props, 'moves'));
</script>

<template>
  <span class="snapshot" :title="failure">
    <canvas ref="canvas" width="16" height="9" :class="{ drawn }" />
    <span v-if="failure" class="failure">Cannot be drawn</span>
  </span>
</template>

<style scoped>
.snapshot {
  position: relative;
  display: block;
  overflow: hidden;
  aspect-ratio: 16 / 9;
  background: var(--fp-stage);
}
canvas,
.failure {
  position: absolute;
  inset: 0;
  margin: auto;
}
canvas {
  height: 100%;
  max-width: 100%;
  object-fit: contain;
  opacity: 0;
  transition: opacity 0.2s;
}
.drawn {
  background: var(--fp-checks);
  opacity: 1;
}
.failure {
  width: fit-content;
  height: fit-content;
  color: var(--vp-c-danger-1);
  font-size: 11px;
}
</style>
