<script setup lang="ts">
import { inspectNode, type Filter, type GraphNode, type ParamSpec } from 'framepipe';
import type { ToneCurves } from 'framepipe/filters';
import { Monitor, Trash2 } from 'lucide-vue-next';
import { withBase } from 'vitepress';
import { computed, defineAsyncComponent } from 'vue';
import { attempt } from '../../theme/notices.js';
import { CATALOGUE } from '../model/catalogue.js';
import { connect, remove, show } from '../model/edits.js';
import { andAbove, glslOf, isFilter, isImported } from '../model/nodes.js';
import { rereadOn } from '../model/reread.js';
import { inWords } from '../model/words.js';
import { bench } from '../model/workbench.js';
import CurveEditor from './CurveEditor.vue';
import ParamControl from './ParamControl.vue';
import SourcePanel from './SourcePanel.vue';

const props = defineProps<{ node: GraphNode }>();
const ShaderEditor = defineAsyncComponent(() => import('./ShaderEditor.vue'));

const COMMON: Record<string, ParamSpec> = {
  outputSize: { type: 'size', default: undefined },
  bypass: { type: 'boolean', default: false },
};
const filter = computed(() => (isFilter(props.node) ? props.node : undefined));
const asset = computed(() => bench.assetOf(props.node));
const entry = computed(() => CATALOGUE.find(({ name }) => name === filter.value?.name));
const params = rereadOn([bench.revision], () => filter.value?.params);
/** An imported shader's further images are chosen as its inputs. */
const specs = computed(() =>
  Object.fromEntries(
    Object.entries(filter.value?.definition.params ?? {}).filter(
      ([, { type }]) => type !== 'custom' || !isImported(filter.value),
    ),
  ),
);
const inputs = rereadOn([bench.cards], () => inspectNode(props.node).inputs);
const curves = computed(() => filter.value?.name === 'toneCurve' && (params.value as unknown as ToneCurves));
/** Those that would make no cycle. */
const feeds = computed(() => bench.cards.value.filter((card) => !andAbove(card).has(props.node)));

/** Optional rects, such as a packed frame's two, come and go together. */
function withPartners(name: string, value: unknown): Record<string, unknown> {
  const rects = Object.entries(filter.value!.definition.params ?? {})
    .filter(([, spec]) => spec.type === 'rect' && !spec.default)
    .map(([rect]) => rect);
  const together = rects.includes(name) && !(value && params.value![name]);
  return Object.fromEntries((together ? rects : [name]).map((each) => [each, value]));
}

function set(name: string, value: unknown): void {
  const change = (): void => bench.set(filter.value as Filter, withPartners(name, value));
  // A table is an asset, which may have to be closed.
  void attempt(
    filter.value!.definition.params?.[name]?.type === 'custom' ? () => bench.edit(change) : change,
  );
}

const connectInput = (input: number, { target }: Event): unknown =>
  attempt(() => connect(feeds.value[(target as HTMLSelectElement).selectedIndex - 1], props.node, input));
</script>

<template>
  <section class="panel" aria-label="Selected node">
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
    <template v-else-if="filter && params">
      <p v-if="entry" class="description">
        {{ entry.summary }} <a :href="withBase(entry.page)">Reference</a>
      </p>
      <ShaderEditor v-if="glslOf(filter) !== undefined" :filter />
      <CurveEditor v-if="curves" :curves @set="set" />
      <ParamControl
        v-for="(spec, name) in specs"
        v-else
        :key="name"
        :name
        :spec
        :value="params[name]"
        :hint="entry?.params.get(name)"
        @set="set(name, $event)"
      />
      <details :open="inputs.length > 1 || inputs.some((input) => !input.node)">
        <summary>Inputs, size and bypass</summary>
        <div class="stack">
          <label v-for="(input, index) in inputs" :key="index">
            {{ input.name ? inWords(input.name) : `Input ${index + 1}` }}
            <select
              :aria-label="`Input ${index + 1}`"
              :value="input.node ? bench.idOf(input.node) : ''"
              @change="connectInput(index, $event)"
            >
              <option value="">Nothing</option>
              <option v-for="card in feeds" :key="bench.idOf(card)" :value="bench.idOf(card)">
                {{ bench.titleOf(card) }}
              </option>
            </select>
          </label>
          <ParamControl
            v-for="(spec, name) in COMMON"
            :key="name"
            :name
            :spec
            :value="params[name]"
            @set="set(name, $event)"
          />
        </div>
      </details>
    </template>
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
.description {
  margin-top: -6px;
}
label select {
  width: 60%;
}
</style>
