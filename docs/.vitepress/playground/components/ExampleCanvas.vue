<script lang="ts">
import type { GraphNode, Pixels } from 'framepipe';

let balloons: Promise<Pixels | undefined> | undefined;
</script>

<script setup lang="ts">
import { computed } from 'vue';
import { EXAMPLE_SIZE, exampleAsset, exampleOn, snapshotOf, type Snapshot } from '../model/snapshots.js';
import SnapshotCanvas from './SnapshotCanvas.vue';

const props = defineProps<{ name: string; picture?: Snapshot }>();

const sample: Snapshot = () =>
  (balloons ??= exampleAsset('input').then((node) => snapshotOf(node as GraphNode, EXAMPLE_SIZE)));

const snapshot = computed<Snapshot>(() => {
  const { name, picture = sample } = props;
  return async () => exampleOn(((await picture()) ?? (await sample()))!, name);
});
</script>

<template>
  <SnapshotCanvas :snapshot />
</template>
