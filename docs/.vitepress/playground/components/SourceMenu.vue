<script setup lang="ts">
import { Camera, Film, FolderOpen, Gift, Image } from 'lucide-vue-next';
import { inject, ref } from 'vue';
import { CHOOSE_FILES } from '../model/files.js';
import { SAMPLE_IDS, SAMPLES } from '../model/samples.js';
import { sample, type AssetSpec } from '../model/sketch.js';
import { bench } from '../model/workbench.js';
import ModalForm from './ModalForm.vue';

/** Without `loose`, a chosen file takes the place of the selected source. */
const props = defineProps<{ label: string; loose?: boolean }>();
const emit = defineEmits<{ choose: [spec: AssetSpec] }>();
const chooseFiles = inject(CHOOSE_FILES)!;
const ICONS = { movie: Film, gift: Gift, picture: Image, table: Image };
const LISTED = SAMPLE_IDS.filter((id) => !SAMPLES[id].unlisted);
const isOpen = ref(false);

function choose(spec?: AssetSpec): void {
  isOpen.value = false;
  if (spec) emit('choose', spec);
  else chooseFiles(props.loose ? { loose: true } : { insteadOf: bench.selected.value });
}
</script>

<template>
  <button aria-haspopup="dialog" @click="isOpen = true"><Film />{{ label }}</button>
  <ModalForm v-if="isOpen" :title="label" @close="isOpen = false">
    <p>Your own, which stay in this browser</p>
    <div class="choices">
      <button type="button" @click="choose()"><FolderOpen />A file</button>
      <button type="button" @click="choose({ kind: 'camera' })"><Camera />Camera</button>
    </div>
    <p>Samples</p>
    <div class="choices">
      <button v-for="id in LISTED" :key="id" type="button" @click="choose(sample(id))">
        <component :is="ICONS[SAMPLES[id].kind]" />{{ SAMPLES[id].title }}
      </button>
    </div>
  </ModalForm>
</template>

<style scoped>
.choices {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 8px;
}
.choices button {
  justify-content: start;
  height: 40px;
}
.choices .lucide {
  color: var(--vp-c-brand-1);
}
</style>
