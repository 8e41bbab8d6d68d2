<script setup lang="ts">
import { useIntervalFn } from '@vueuse/core';
import { inspectNode, unlockAudio } from 'framepipe';
import { AlphaVideo } from 'framepipe/player';
import { computed, ref } from 'vue';
import { attempt } from '../../theme/notices.js';
import { fileOf, kindOf, specOf, type Asset } from '../model/assets.js';
import { useSource } from '../model/edits.js';
import type { AssetSpec } from '../model/sketch.js';
import { bench } from '../model/workbench.js';
import SourceMenu from './SourceMenu.vue';

const { asset } = defineProps<{ asset: Asset }>();
const { clip, spec, node } = asset;
const sound = clip && 'hasAudio' in clip && clip.hasAudio ? clip : undefined;
const time = ref(clip?.time ?? 0);
useIntervalFn(() => (time.value = clip?.time ?? 0), 200);

const facts = computed(() =>
  [
    node instanceof AlphaVideo
      ? `${node.info.format} gift`
      : spec.kind === 'raw'
        ? spec.layout.format
        : kindOf(spec),
    node!.disposed ? '' : inspectNode(node!).size?.join('×'),
    clip && `${clip.duration.toFixed(1)} s at ${Math.round(clip.frameRate)} fps`,
  ].filter(Boolean),
);

const replace = (next: AssetSpec): unknown =>
  attempt(() => bench.editWith([next], (opened) => useSource(opened, node)));

function readAsMovie(): void {
  const file = fileOf(spec)!;
  replace(specOf(file, { kind: 'movie', file: file.name }));
}

async function seek({ target }: Event): Promise<void> {
  bench.playing.value = false;
  await clip!.seek((time.value = (target as HTMLInputElement).valueAsNumber));
  bench.revision.value++;
}

function setSound({ target }: Event): void {
  void unlockAudio();
  sound!.muted = !(target as HTMLInputElement).checked;
}
</script>

<template>
  <p class="code">{{ facts.join(' · ') }}</p>
  <label v-if="clip"
    >Time
    <input
      type="range"
      :max="clip.duration"
      :step="1 / clip.frameRate"
      :value="time"
      @input="attempt(() => seek($event))"
  /></label>
  <label v-if="sound">Sound <input type="checkbox" :checked="!sound.muted" @change="setSound" /></label>
  <SourceMenu label="Replace with" @choose="replace" />
  <button v-if="spec.kind === 'gift'" @click="readAsMovie">Show as an ordinary movie</button>
</template>

<style scoped>
[type='range'] {
  flex: 1;
}
</style>
