<script setup lang="ts">
import type { GraphNode } from 'framepipe';
import { computed } from 'vue';
import { attempt } from '../../theme/notices.js';
import { connect } from '../model/edits.js';
import { andAbove, feedsOf } from '../model/nodes.js';
import { rereadOn } from '../model/reread.js';
import { bench } from '../model/workbench.js';

const props = defineProps<{ reader: GraphNode; index: number; label: string }>();
const feed = rereadOn([bench.cards], () => feedsOf(props.reader)[props.index]);
/** Those that would make no cycle. */
const choices = computed(() => bench.cards.value.filter((card) => !andAbove(card).has(props.reader)));

function choose({ target }: Event): void {
  const source = choices.value[(target as HTMLSelectElement).selectedIndex - 1];
  void attempt(() => connect(source, props.reader, props.index));
}
</script>

<template>
  <label>
    {{ label }}
    <select :aria-label="`Input ${index + 1}`" :value="feed ? bench.idOf(feed) : ''" @change="choose">
      <option value="">Nothing</option>
      <option v-for="card in choices" :key="bench.idOf(card)" :value="bench.idOf(card)">
        {{ bench.titleOf(card) }}
      </option>
    </select>
  </label>
</template>

<style scoped>
select {
  width: 60%;
}
</style>
