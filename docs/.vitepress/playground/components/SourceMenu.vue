<script setup lang="ts">
import { inject } from 'vue';
import { CHOOSE_FILES } from '../model/files.js';
import { SAMPLE_IDS, SAMPLES, type SampleId } from '../model/samples.js';
import { sample, type AssetSpec } from '../model/sketch.js';
import { bench } from '../model/workbench.js';

/** Without `loose`, a chosen file takes the place of the selected source. */
const props = defineProps<{ label: string; loose?: boolean }>();
const emit = defineEmits<{ choose: [spec: AssetSpec] }>();
const chooseFiles = inject(CHOOSE_FILES)!;
const KINDS = { movie: 'Movies', gift: 'Gifts', picture: 'Pictures' };
const listed = (kind: string): SampleId[] =>
  SAMPLE_IDS.filter((id) => SAMPLES[id].kind === kind && !SAMPLES[id].unlisted);

function choose({ target }: Event): void {
  const { value } = target as HTMLSelectElement;
  (target as HTMLSelectElement).value = '';
  if (value === 'file') chooseFiles(props.loose ? { loose: true } : { insteadOf: bench.selected.value });
  else emit('choose', value === 'camera' ? { kind: 'camera' } : sample(value as SampleId));
}
</script>

<template>
  <select :aria-label="label" @change="choose">
    <option value="" hidden>{{ label }}</option>
    <option value="file">A file…</option>
    <option value="camera">Camera</option>
    <optgroup v-for="(title, kind) in KINDS" :key="kind" :label="title">
      <option v-for="id in listed(kind)" :key="id" :value="id">{{ SAMPLES[id].title }}</option>
    </optgroup>
  </select>
</template>
