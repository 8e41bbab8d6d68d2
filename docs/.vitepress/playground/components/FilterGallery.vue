<script setup lang="ts">
import { refDebounced } from '@vueuse/core';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { attempt } from '../../theme/notices.js';
import { CATALOGUE, search } from '../model/catalogue.js';
import { addFilter, feedFor, type Placement } from '../model/edits.js';
import { rereadOn } from '../model/reread.js';
import { EXAMPLE_SIZE, once, snapshotOf } from '../model/snapshots.js';
import { bench } from '../model/workbench.js';
import ExampleCanvas from './ExampleCanvas.vue';

const PLACEMENTS: Record<Placement, string> = {
  after: 'After',
  instead: 'Instead of',
  branch: 'Branch from',
};
const FAMILIES = [...new Set(CATALOGUE.map((entry) => entry.family))].sort();

const emit = defineEmits<{ added: [byKeyboard: boolean] }>();
const box = useTemplateRef('box');
defineExpose({ focus: () => box.value!.focus() });

const query = ref('');
const family = ref('');
const placement = ref<Placement>('after');
const list = useTemplateRef('list');
const found = computed(() => search(query.value, family.value));
/** The tiles are one stop for Tab, and the arrows move among them. */
const focused = ref(0);
watch(found, () => {
  list.value?.scrollTo(0, 0);
  focused.value = 0;
});

function moveFocus(event: KeyboardEvent): void {
  const columns = getComputedStyle(list.value!).gridTemplateColumns.split(' ').length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!step) return;
  event.preventDefault();
  list.value!.querySelectorAll('button')[focused.value + step]?.focus();
}

// The tiles wait for a slider to rest.
const revision = refDebounced(bench.revision, 500);
const feed = computed(() => feedFor(placement.value));
/** One frame, taken when the first tile asks for it. */
const picture = rereadOn([revision], () => {
  const node = feed.value;
  return once(async () => node && snapshotOf(node, EXAMPLE_SIZE));
});

function add(name: string, byKeyboard: boolean): void {
  void attempt(async () => {
    await addFilter(name, placement.value);
    emit('added', byKeyboard);
  });
}
</script>

<template>
  <section class="gallery panel" aria-label="Filters">
    <div class="row">
      <input
        ref="box"
        v-model="query"
        type="search"
        :placeholder="`Search ${CATALOGUE.length} filters`"
        aria-label="Search the filters"
        @keydown.enter="query.trim() && found[0] && add(found[0].name, true)"
      />
      <select v-model="family" aria-label="Family">
        <option value="">All</option>
        <option v-for="name in FAMILIES" :key="name">{{ name }}</option>
      </select>
    </div>
    <div class="row">
      <select v-model="placement" aria-label="Where a filter goes">
        <option v-for="(label, value) in PLACEMENTS" :key="value" :value>{{ label }}</option>
      </select>
      <span class="anchor">{{ bench.selected.value && bench.titleOf(bench.selected.value) }}</span>
    </div>
    <ul ref="list" @keydown="moveFocus">
      <li v-for="({ name, description }, index) in found" :key="name">
        <button
          :tabindex="index === focused ? 0 : -1"
          :title="`${name}: ${description}`"
          :aria-label="`Add ${name}`"
          @focus="focused = index"
          @click="add(name, !$event.detail)"
        >
          <ExampleCanvas :name :picture />
          <span class="name">{{ name }}</span>
        </button>
      </li>
    </ul>
    <p v-if="!found.length" class="none">No filter matches. You can write one, with GLSL above the graph.</p>
  </section>
</template>

<style scoped>
.gallery {
  position: relative;
  grid-template-rows: auto auto minmax(0, 1fr);
  gap: 8px;
  padding-bottom: 0;
}
input {
  flex: 1;
}
select[aria-label='Family'] {
  width: 5.5rem;
}
.anchor {
  overflow: hidden;
  flex: 1;
  color: var(--vp-c-brand-1);
  font-weight: 600;
  text-overflow: ellipsis;
  white-space: nowrap;
}
ul {
  display: grid;
  overflow-y: auto;
  grid-template-columns: repeat(auto-fill, minmax(112px, 1fr));
  gap: 6px 8px;
  align-content: start;
  margin: 0 -12px;
  padding: 4px 12px 12px;
  scrollbar-width: thin;
}
li {
  min-width: 0;
}
li button {
  display: block;
  width: 100%;
  height: auto;
  padding: 0;
  border: 0;
  background: none;
  text-align: left;
}
li .snapshot {
  border-radius: 7px;
}
li button:hover .snapshot {
  box-shadow: 0 0 0 2px var(--vp-c-brand-1);
}
.name {
  display: block;
  overflow: hidden;
  padding: 3px 2px;
  font-size: 12px;
  text-overflow: ellipsis;
}
.none {
  position: absolute;
  inset: 100px 12px auto;
}
</style>
