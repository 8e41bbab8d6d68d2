<script setup lang="ts">
import { captureBlob } from 'framepipe';
import { computed, onBeforeUnmount, ref, shallowReactive, shallowRef, watchEffect } from 'vue';
import { download } from '../../theme/files.js';
import { showError } from '../../theme/notices.js';
import { titleOf, voiceOf, type Asset } from '../model/assets.js';
import { reducedForH264 } from '../model/export-size.js';
import { durationOf, packGift, recordMovie, runsLive, type ExportJob } from '../model/exports.js';
import { sizeOf } from '../model/nodes.js';
import { bench } from '../model/workbench.js';
import ModalForm from './ModalForm.vue';

const emit = defineEmits<{ close: [] }>();

interface Format {
  readonly title: string;
  readonly file: string;
  /** If it is H.264, how many of the picture lie abreast in its frame. */
  readonly abreast?: number;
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
  abreast: container === 'mp4' ? 1 : undefined,
  make: (job) => recordMovie(node.value, container, job),
});
const gift = (title: string, layout: 'vap' | 'side-by-side'): Format => ({
  title,
  file: 'gift.mp4',
  abreast: 2,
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
const isLive = computed(() => GROUPS.Movie!.includes(format.value) && runsLive(node.value));
const size = computed(() => {
  const [full, { abreast }] = [sizeOf(node.value), format.value];
  return full && abreast ? reducedForH264(full, abreast) : undefined;
});
/** A stream's sound can be only in what is recorded live. */
const voices = computed(() =>
  bench.assetsAbove(node.value).filter((asset) => voiceOf(asset) && (asset.clip ?? isLive.value)),
);
const silenced = shallowReactive(new Set<Asset>());
const music = shallowRef<File>();
const microphone = ref(false);
const seconds = ref(0);
const running = shallowRef<AbortController>();
const progress = ref(0);
const failure = ref<string>();
watchEffect(() => (seconds.value = Number(durationOf(node.value).toFixed(3))));
onBeforeUnmount(() => running.value?.abort());

async function start(): Promise<void> {
  if (running.value) return;
  const { signal } = (running.value = new AbortController());
  const { make, file } = format.value;
  [progress.value, failure.value] = [0, undefined];
  const sound = {
    heard: voices.value.filter((asset) => !silenced.has(asset)),
    music: music.value,
    microphone: isLive.value && microphone.value,
    onWarning: showError,
  };
  const onProgress = (share: number): void => void (progress.value = share);
  try {
    download(await make({ seconds: seconds.value, size: size.value, sound, signal, onProgress }), file);
    emit('close');
  } catch (error) {
    failure.value = signal.aborted ? 'It was cancelled, and nothing was saved.' : (error as Error).message;
  } finally {
    running.value = undefined;
  }
}
</script>

<template>
  <ModalForm title="Export" :failure @submit="start" @close="emit('close')">
    <fieldset class="stack" :disabled="!!running">
      <label>
        Format
        <select v-model="format">
          <optgroup v-for="(formats, label) in GROUPS" :key="label" :label>
            <option v-for="each in formats" :key="each.title" :value="each">{{ each.title }}</option>
          </optgroup>
        </select>
      </label>
      <label>
        Node
        <select v-model="index">
          <option v-for="(card, value) in bench.cards.value" :key="value" :value>
            {{ bench.titleOf(card) }}
          </option>
        </select>
      </label>
      <div v-show="isTimed" class="stack">
        <label>
          Seconds
          <input v-model.number="seconds" type="number" min="0.01" step="any" required :disabled="!isTimed" />
        </label>
        <label v-for="(asset, place) in voices" :key="place">
          The sound of {{ titleOf(asset.spec) }}
          <input
            type="checkbox"
            :checked="!silenced.has(asset)"
            @change="silenced.delete(asset) || silenced.add(asset)"
          />
        </label>
        <label v-if="isLive">Record my microphone too <input v-model="microphone" type="checkbox" /></label>
        <label>
          Music
          <input
            type="file"
            accept="audio/*"
            @change="music = ($event.target as HTMLInputElement).files?.[0]"
          />
        </label>
      </div>
    </fieldset>
    <p v-if="size">
      It is reduced to {{ size.join('×') }}, since H.264 players take no more. A WebM keeps the full size.
    </p>
    <p v-else>It is made at full size, in this browser. Nothing is uploaded.</p>
    <!-- Save keeps its place, or the second click of two would land on Cancel. -->
    <div class="buttons">
      <template v-if="running">
        <button type="button" @click="running.abort()">Cancel</button>
        <progress :value="progress" aria-label="Progress" />
        <span class="code">{{ Math.round(100 * progress) }}%</span>
      </template>
      <button class="primary" :aria-disabled="!!running">Save</button>
    </div>
  </ModalForm>
</template>

<style scoped>
fieldset {
  min-width: 0;
  margin: 0;
  padding: 0;
  border: 0;
}
progress {
  flex: 1;
  width: 0;
}
[aria-disabled='true'] {
  opacity: 0.45;
}
</style>
