<script setup lang="ts">
import { Scene, TextSource, type GraphNode } from 'framepipe';
import { Monitor, Trash2 } from 'lucide-vue-next';
import { computed, useTemplateRef } from 'vue';
import { attempt } from '../../theme/notices.js';
import { remove, show } from '../model/edits.js';
import { isFilter } from '../model/nodes.js';
import { bench } from '../model/workbench.js';
import FilterPanel from './FilterPanel.vue';
import ScenePanel from './ScenePanel.vue';
import SourcePanel from './SourcePanel.vue';
import TextPanel from './TextPanel.vue';

const props = defineProps<{ node: GraphNode }>();
const panel = useTemplateRef('panel');
const asset = computed(() => bench.assetOf(props.node));

/** Gives the focus to its first control that is worth a key press. */
function focus(): void {
  const controls = panel.value!.querySelectorAll<HTMLElement>('textarea, .knot, [type=range]');
  ([...controls].find((control) => !control.closest('details:not([open])')) ?? panel.value!).focus();
}
defineExpose({ focus });
</script>

<template>
  <section ref="panel" class="panel" aria-label="Selected node" tabindex="-1">
    <div class="row">
      <h2 class="name">{{ bench.titleOf(node) }}</h2>
      <button
        class="quiet"
        :disabled="node === bench.shown.value"
        aria-label="Show on the output"
        title="Show on the output"
        @click="attempt(() => show(node))"
      >
        <Monitor />
      </button>
      <button class="quiet" aria-label="Remove" title="Remove" @click="attempt(() => remove(node))">
        <Trash2 />
      </button>
    </div>
    <SourcePanel v-if="asset" :asset />
    <FilterPanel v-else-if="isFilter(node)" :filter="node" />
    <ScenePanel v-else-if="node instanceof Scene" :scene="node" />
    <TextPanel v-else-if="node instanceof TextSource" :source="node" />
  </section>
</template>

<style scoped>
.panel > .row {
  gap: 0;
}
.name {
  flex: 1;
  color: var(--vp-c-text-1);
  font-size: 16px;
  letter-spacing: 0;
  overflow-wrap: anywhere;
  text-transform: none;
}
</style>
