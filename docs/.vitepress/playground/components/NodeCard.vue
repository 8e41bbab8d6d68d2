<script setup lang="ts">
import { Handle, Position, useVueFlow } from '@vue-flow/core';
import { inspectNode, Scene, type GraphNode } from 'framepipe';
import { computed, watch } from 'vue';
import { CARD } from '../model/arrange.js';
import { isLive } from '../model/assets.js';
import { andAbove } from '../model/nodes.js';
import { colorOfPass, passesOf } from '../model/passes.js';
import { rereadOn } from '../model/reread.js';
import { keyTimesOf } from '../model/settings.js';
import { snapshotOf } from '../model/snapshots.js';
import { transport } from '../model/transport.js';
import { bench } from '../model/workbench.js';
import SnapshotCanvas from './SnapshotCanvas.vue';

const props = defineProps<{ node: GraphNode; title: string }>();
/** The name of each dot. A scene has one to spare. */
const inputs = rereadOn([bench.cards], () => {
  const { node } = props;
  if (node instanceof Scene) return [...node.layers.map((_, index) => `Layer ${index + 1}`), 'A new layer'];
  return node.disposed ? [] : inspectNode(node).inputs.map(({ name }) => name);
});
const { updateNodeInternals } = useVueFlow();
// A shader keeps its card when its text gains or loses an input.
watch(
  () => inputs.value.length,
  () => updateNodeInternals([bench.idOf(props.node)]),
  { flush: 'post' },
);
const snapshot = rereadOn([bench.revision, transport.playing], () => {
  const { node } = props;
  return () => snapshotOf(node, [2 * CARD.width, CARD.height * 1.5]);
});
const moves = rereadOn([bench.cards], () => {
  const { node } = props;
  if (node.disposed || transport.exporting.value) return false;
  const assets = bench.assetsAbove(node);
  const plays = assets.some(({ clip, timed }) => clip ?? timed) || keyTimesOf(andAbove(node)).length > 0;
  return assets.some(isLive) || (plays && transport.playing.value);
});
const passes = computed(() => passesOf(props.node));
const passLabel = computed(() => [...new Set([passes.value[0]! + 1, passes.value.at(-1)! + 1])].join('–'));
</script>

<template>
  <div class="card" :style="{ width: `${CARD.width}px`, height: `${CARD.height}px` }">
    <SnapshotCanvas :snapshot :moves />
    <div class="caption">
      <span class="title" :title>{{ title }}</span>
      <span
        v-if="passes.length"
        class="pass-badge"
        :title="`Drawn in pass ${passLabel}`"
        :style="{ background: colorOfPass(passes.at(-1)!) }"
      >
        {{ passLabel }}
      </span>
    </div>
    <Handle
      v-for="(name, index) in inputs"
      :id="String(index)"
      :key="index"
      type="target"
      :position="Position.Left"
      :title="name"
      :style="{ top: `${(100 * (index + 1)) / (inputs.length + 1)}%` }"
    />
    <Handle id="out" type="source" :position="Position.Right" />
  </div>
</template>

<style scoped>
.card {
  border: 1px solid var(--vp-c-divider);
  border-radius: 10px;
  background: var(--vp-c-bg-elv);
  box-shadow: var(--vp-shadow-2);
}
.snapshot {
  border-radius: 9px 9px 0 0;
}
.caption {
  display: flex;
  gap: 4px;
  align-items: center;
  height: 27px;
  padding: 0 6px 0 8px;
}
.title {
  overflow: hidden;
  flex: 1;
  font-size: 12px;
  font-weight: 600;
  text-overflow: ellipsis;
  white-space: nowrap;
}
</style>
