<script setup lang="ts">
import { computed } from 'vue';
import { titleOf } from '../model/assets.js';
import { standInFor, withStandIns, type AssetSpec, type Sketch } from '../model/sketch.js';
import { counted } from '../model/words.js';
import ModalForm from './ModalForm.vue';

const { sketch } = defineProps<{ sketch: Sketch }>();
const emit = defineEmits<{ answer: [sketch?: Sketch] }>();

function effectOf(spec: AssetSpec): string {
  if (spec.kind === 'camera') return 'Start your camera.';
  const loading = `the sample “${titleOf(standInFor(spec))}” from this site`;
  return 'file' in spec
    ? `Load ${loading}, in place of ${spec.file}, which stayed with its owner.`
    : `Load ${loading}.`;
}

const effects = computed(() => Object.values(sketch.assets).map(effectOf));

const agree = (): void =>
  emit(
    'answer',
    withStandIns(sketch, (spec) => 'file' in spec),
  );
</script>

<template>
  <ModalForm title="Open this shared graph?" @submit="agree" @close="emit('answer')">
    <p>It has {{ counted(sketch.preset.nodes.length, 'node') }}. None of it has run. Opening it will:</p>
    <ul>
      <li v-for="(effect, index) in effects" :key="index">{{ effect }}</li>
      <li v-for="(glsl, name) in sketch.shaders" :key="name">
        Compile and run its author’s shader, {{ name }}:
        <pre class="code" tabindex="0">{{ glsl }}</pre>
      </li>
      <li>Draw the graph.</li>
    </ul>
    <div class="buttons">
      <button type="button" autofocus @click="emit('answer')">Not now</button>
      <button class="primary">Open the graph</button>
    </div>
  </ModalForm>
</template>

<style scoped>
ul {
  max-width: 34rem;
  padding-left: 1.2rem;
  list-style: disc;
  overflow-wrap: anywhere;
}
</style>
