<script setup lang="ts">
import type { TextSource } from 'framepipe';
import { attempt } from '../../theme/notices.js';
import { rereadOn } from '../model/reread.js';
import { layerSpecsOf, placesOf, TEXT_SPECS } from '../model/scenes.js';
import { bench } from '../model/workbench.js';
import ParamList from './ParamList.vue';

const props = defineProps<{ source: TextSource }>();
const text = rereadOn([bench.revision], () => props.source.params.text);
const places = rereadOn([bench.revision], () => placesOf(props.source, bench.cards.value));

const write = ({ target }: Event): unknown =>
  attempt(() => bench.set(props.source, { text: (target as HTMLTextAreaElement).value }));
</script>

<template>
  <textarea aria-label="Words" rows="2" dir="auto" :value="text" @input="write" />
  <details>
    <summary>Font and colours</summary>
    <div class="stack"><ParamList :owner="source" :specs="TEXT_SPECS" /></div>
  </details>
  <details v-for="({ scene, layer }, index) in places" :key="index" open>
    <summary>In {{ bench.titleOf(scene) }}</summary>
    <div class="stack"><ParamList :owner="layer" :specs="layerSpecsOf(scene)" animates /></div>
  </details>
</template>

<style scoped>
textarea {
  padding: 6px 9px;
  border: 1px solid var(--vp-c-divider);
  border-radius: 7px;
  background: var(--fp-field);
  font: inherit;
}
</style>
