<script setup lang="ts">
import { inspectNode, type Filter, type ParamSpecs } from 'framepipe';
import type { ToneCurves } from 'framepipe/filters';
import { withBase } from 'vitepress';
import { computed, defineAsyncComponent } from 'vue';
import { attempt } from '../../theme/notices.js';
import { CATALOGUE } from '../model/catalogue.js';
import { glslOf, isImported } from '../model/nodes.js';
import { rereadOn } from '../model/reread.js';
import { inWords } from '../model/words.js';
import { bench } from '../model/workbench.js';
import CurveEditor from './CurveEditor.vue';
import InputSelect from './InputSelect.vue';
import ParamList from './ParamList.vue';

const props = defineProps<{ filter: Filter }>();
const ShaderEditor = defineAsyncComponent(() => import('./ShaderEditor.vue'));

const COMMON: ParamSpecs = {
  outputSize: { type: 'size', default: undefined },
  bypass: { type: 'boolean', default: false },
};
const entry = computed(() => CATALOGUE.find(({ name }) => name === props.filter.name));
/** An imported shader's further images are chosen as its inputs. */
const specs = computed(() =>
  Object.fromEntries(
    Object.entries(props.filter.definition.params ?? {}).filter(
      ([, { type }]) => type !== 'custom' || !isImported(props.filter),
    ),
  ),
);
const inputs = rereadOn([bench.cards], () => inspectNode(props.filter).inputs);
const curves = rereadOn(
  [bench.revision],
  () => props.filter.name === 'toneCurve' && (props.filter.params as unknown as ToneCurves),
);
</script>

<template>
  <p v-if="entry" class="description">{{ entry.summary }} <a :href="withBase(entry.page)">Reference</a></p>
  <ShaderEditor v-if="glslOf(filter) !== undefined" :filter />
  <CurveEditor
    v-if="curves"
    :curves
    @set="(channel, points) => attempt(() => bench.set(filter, { [channel]: points }))"
  />
  <ParamList v-else :owner="filter" :specs :hints="entry?.params" animates />
  <details :open="inputs.length > 1 || inputs.some((input) => !input.node)">
    <summary>Inputs, size and bypass</summary>
    <div class="stack">
      <InputSelect
        v-for="({ name }, index) in inputs"
        :key="index"
        :reader="filter"
        :index
        :label="name ? inWords(name) : `Input ${index + 1}`"
      />
      <ParamList :owner="filter" :specs="COMMON" />
    </div>
  </details>
</template>

<style scoped>
.description {
  margin-top: -6px;
}
</style>
