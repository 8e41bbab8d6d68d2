<script setup lang="ts">
import { useIntervalFn } from '@vueuse/core';
import { captureBlob, unlockAudio, type LiveStats } from 'framepipe';
import { computed, shallowRef, toRef, watch } from 'vue';
import { download } from '../../theme/files.js';
import { attempt } from '../../theme/notices.js';
import { SampleCamera } from './sample-camera.js';
import type { Tile } from './tile.js';

const { tile } = defineProps<{ tile: Tile }>();
const settings = toRef(() => tile.settings);
const stream = toRef(() => tile.stream.value);
const stats = shallowRef<LiveStats>();
const readStats = (): void => void (stats.value = stream.value?.stats);
useIntervalFn(readStats, 500);
watch(stream, readStats, { immediate: true });

const facts = computed(() => {
  if (!stream.value || !stats.value) return {};
  const { format, videoCodec, audioCodec, decoder, frameRate, bitrate, delay, dropped } = stats.value;
  return {
    Format: [format, videoCodec, audioCodec].filter(Boolean).join(', '),
    Picture: `${stream.value.width}×${stream.value.height}, ${frameRate.toFixed(0)} fps`,
    Decoder: decoder ?? 'asleep',
    Bitrate: `${(bitrate / 1000).toFixed(0)} kbit/s`,
    Delay: `${delay.toFixed(2)} s`,
    Dropped: `${dropped} frames`,
  };
});

const snapshot = () => attempt(async () => download(await captureBlob(tile.mask), `camera ${tile.name}.png`));

const saveRecent = () =>
  attempt(async () => {
    for (const file of await stream.value!.record({ last: 10 }).finish())
      download(file, `camera ${tile.name}.${file.type === 'video/quicktime' ? 'mov' : 'mp4'}`);
  });
</script>

<template>
  <section class="panel">
    <h2>Camera {{ tile.name }}</h2>
    <p v-if="tile.failure.value" role="alert">{{ tile.failure.value }}</p>
    <dl>
      <div v-for="(value, name) in facts" :key="name" class="row">
        <dt>{{ name }}</dt>
        <dd class="code">{{ value }}</dd>
      </div>
    </dl>
    <label>Zoom <input v-model.number="settings.zoom" type="range" min="1" max="4" step="0.01" /></label>
    <label>Privacy mask <input v-model="settings.isMasked" type="checkbox" /></label>
    <label v-if="stats?.audioCodec"
      >Listen <input v-model="settings.isHeard" type="checkbox" @click="unlockAudio"
    /></label>
    <label v-if="tile.input instanceof SampleCamera"
      >Pull the cable <input v-model="settings.isCut" type="checkbox"
    /></label>
    <div class="buttons">
      <button :disabled="!stream" @click="snapshot">Snapshot</button>
      <button :disabled="!stream" title="As it came, with no mask" @click="saveRecent">
        Save the last 10 s
      </button>
    </div>
  </section>
</template>

<style scoped>
dl,
dd {
  margin: 0;
}
dt {
  color: var(--vp-c-text-2);
}
</style>
