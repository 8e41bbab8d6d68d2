<script setup lang="ts">
import { computed } from 'vue';
import { exampleOn, samplePictureFor, type Snapshot } from '../model/snapshots.js';
import SnapshotCanvas from './SnapshotCanvas.vue';

const props = defineProps<{ name: string; picture?: Snapshot }>();

const snapshot = computed<Snapshot>(() => {
  const { name, picture } = props;
  return async () => exampleOn(((await picture?.()) ?? (await samplePictureFor(name)))!, name);
});
</script>

<template>
  <SnapshotCanvas :snapshot />
</template>
