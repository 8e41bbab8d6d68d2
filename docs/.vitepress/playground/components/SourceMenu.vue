<script setup lang="ts">
import { Camera, Film, FolderOpen, Gift, Image, Radio } from 'lucide-vue-next';
import { inject, ref } from 'vue';
import { attempt } from '../../theme/notices.js';
import { specOf } from '../model/assets.js';
import { CHOOSE_FILES } from '../model/files.js';
import { SAMPLE_IDS, SAMPLES } from '../model/samples.js';
import { sample, type AssetSpec } from '../model/sketch.js';
import { bench } from '../model/workbench.js';
import ModalForm from './ModalForm.vue';

/** Without `loose`, a chosen file takes the place of the selected source. `use` opens anything else. */
const props = defineProps<{ label: string; loose?: boolean; use: (spec: AssetSpec) => Promise<void> }>();
const chooseFiles = inject(CHOOSE_FILES)!;
const ICONS = { movie: Film, gift: Gift, stream: Radio, picture: Image, table: Image };
const LISTED = SAMPLE_IDS.filter((id) => !SAMPLES[id].unlisted);
const isOpen = ref(false);
const address = ref('');
const isConnecting = ref(false);
const failure = ref<string>();

function choose(spec?: AssetSpec): void {
  isOpen.value = false;
  if (spec) void attempt(() => props.use(spec));
  else chooseFiles(props.loose ? { loose: true } : { insteadOf: bench.selected.value });
}

/** The dialog stays until the stream plays, so that an address which fails can be mended. */
async function connect(): Promise<void> {
  [isConnecting.value, failure.value] = [true, undefined];
  try {
    // The rest of a URL often holds a key.
    await props.use(specOf(address.value, { kind: 'stream', file: new URL(address.value).host }));
    isOpen.value = false;
  } catch (error) {
    failure.value = (error as Error).message;
  } finally {
    isConnecting.value = false;
  }
}
</script>

<template>
  <button aria-haspopup="dialog" @click="isOpen = true"><Film />{{ label }}</button>
  <ModalForm v-if="isOpen" :title="label" :failure @submit="connect" @close="isOpen = false">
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
    <p>A live stream: FLV, HLS, MPEG-TS or fragmented MP4, over HTTP or a WebSocket</p>
    <div class="row">
      <input
        v-model="address"
        type="url"
        aria-label="Stream URL"
        placeholder="https://example.com/live/room.flv"
        required
      />
      <button :disabled="isConnecting"><Radio />{{ isConnecting ? 'Connecting…' : 'Connect' }}</button>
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
input {
  flex: 1;
}
</style>
