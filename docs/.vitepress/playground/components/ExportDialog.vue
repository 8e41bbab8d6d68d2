<script setup lang="ts">
import { captureBlob } from 'framepipe';
import { computed, onBeforeUnmount, ref, shallowRef, watchEffect } from 'vue';
import { download } from '../../theme/files.js';
import { durationOf, hasCamera, packGift, recordMovie, type ExportJob } from '../model/exports.js';
import { bench } from '../model/workbench.js';
import ModalForm from './ModalForm.vue';

const emit = defineEmits<{ close: [] }>();

interface Format {
  readonly title: string;
  readonly file: string;
  readonly make: (job: ExportJob) => Promise<Blob>;
}

const index = ref(bench.cards.value.indexOf(bench.shown.value!));
const node = computed(() => bench.cards.value[index.value]!);
const picture = (title: string, file: string, type: string): Format => ({
  title,
  file,
  make: ({ signal }) => captureBlob(node.value, { type, signal }),
});
const movie = (title: string, container: 'mp4' | 'webm'): Format => ({
  title,
  file: `movie.${container}`,
  make: (job) => recordMovie(node.value, { container, microphone: microphone.value }, job),
});
const gift = (title: string, layout: 'vap' | 'side-by-side'): Format => ({
  title,
  file: 'gift.mp4',
  make: (job) => packGift(node.value, layout, job),
});
const GROUPS: Record<string, Format[]> = {
  Picture: [
    picture('PNG picture', 'picture.png', 'image/png'),
    picture('JPEG picture', 'picture.jpg', 'image/jpeg'),
  ],
  Movie: [movie('MP4 movie', 'mp4'), movie('WebM movie', 'webm')],
  'Gift, with alpha': [gift('VAP gift', 'vap'), gift('Side-by-side gift', 'side-by-side')],
};

const format = shallowRef(GROUPS.Picture![0]!);
const isTimed = computed(() => !GROUPS.Picture!.includes(format.value));
const canListen = computed(() => GROUPS.Movie!.includes(format.value) && hasCamera(node.value));
const microphone = ref(false);
const seconds = ref(0);
const running = shallowRef<AbortController>();
const progress = ref(0);
const failure = ref<string>();
watchEffect(() => (seconds.value = Number(durationOf(node.value).toFixed(3))));
onBeforeUnmount(() => running.value?.abort());

async function start(): Promise<void> {
  const { signal } = (running.value = new AbortController());
  const { make, file } = format.value;
  [progress.value, failure.value] = [0, undefined];
  try {
    download(
      await make({ seconds: seconds.value, signal, onProgress: (share) => (progress.value = share) }),
      file,
    );
    emit('close');
  } catch (error) {
    if (!signal.aborted) failure.value = (error as Error).message;
  } finally {
    running.value = undefined;
  }
}
</script>

<template>
  <ModalForm title="Export" @submit="start" @close="emit('close')">
    <label>
      Format
      <select v-model="format" :disabled="!!running">
        <optgroup v-for="(formats, label) in GROUPS" :key="label" :label>
          <option v-for="each in formats" :key="each.title" :value="each">{{ each.title }}</option>
        </optgroup>
      </select>
    </label>
    <label>
      Node
      <select v-model="index" :disabled="!!running">
        <option v-for="(card, value) in bench.cards.value" :key="value" :value>
          {{ bench.titleOf(card) }}
        </option>
      </select>
    </label>
    <label v-if="isTimed"
      >Seconds
      <input v-model.number="seconds" type="number" min="0.01" step="any" required :disabled="!!running"
    /></label>
    <label v-if="canListen"
      >Record my microphone too <input v-model="microphone" type="checkbox" :disabled="!!running"
    /></label>
    <p>It is made at full size, in this browser. Nothing is uploaded.</p>
    <p v-if="failure" role="alert" class="failure">{{ failure }}</p>
    <div v-if="running" class="row">
      <progress :value="progress" aria-label="Progress" />
      <span class="code">{{ Math.round(100 * progress) }}%</span>
      <button type="button" @click="running.abort()">Cancel</button>
    </div>
    <div v-else class="buttons"><button class="primary">Save</button></div>
  </ModalForm>
</template>

<style scoped>
progress {
  flex: 1;
}
.failure {
  color: var(--vp-c-danger-1);
}
</style>
