<script setup lang="ts">
import { useInterval } from '@vueuse/core';
import { LiveStream, unlockAudio } from 'framepipe';
import { AlphaVideo, type AlphaSide } from 'framepipe/player';
import { ref, watch } from 'vue';
import { attempt } from '../../theme/notices.js';
import { kindOf, originalOf, specOf, voiceOf, type Asset } from '../model/assets.js';
import { sizeOf } from '../model/nodes.js';
import { rereadOn } from '../model/reread.js';
import type { AssetSpec, FileSpec } from '../model/sketch.js';
import { replaceSource, reread } from '../model/source-edits.js';
import { transport } from '../model/transport.js';
import { bench } from '../model/workbench.js';
import SourceMenu from './SourceMenu.vue';

const { asset } = defineProps<{ asset: Asset }>();
const { clip, spec } = asset;
const node = asset.node!;

const READINGS = {
  movie: 'An ordinary movie',
  gift: 'A gift, as detected',
  left: 'A gift, alpha on the left',
  right: 'A gift, alpha on the right',
  top: 'A gift, alpha above',
  bottom: 'A gift, alpha below',
};
const reading = spec.kind === 'gift' ? (spec.alphaSide ?? 'gift') : spec.kind;

const ticks = useInterval(200);
const time = ref(clip?.time);
watch(ticks, () => (time.value = clip?.time));
// A stream's sound may come after its picture.
const voice = rereadOn([ticks], () => voiceOf(asset));
const facts = rereadOn([ticks], () =>
  [
    node instanceof AlphaVideo
      ? `${node.info.format} gift`
      : spec.kind === 'raw'
        ? spec.layout.format
        : kindOf(spec),
    node.disposed ? '' : sizeOf(node)?.join('×'),
    clip && `${clip.duration.toFixed(1)} s at ${Math.round(clip.frameRate)} fps`,
    node instanceof LiveStream && node.state,
  ].filter(Boolean),
);

const replace = (next: AssetSpec): Promise<void> =>
  bench.editWith([next], (opened) => replaceSource(node, opened));

async function readAs({ target }: Event): Promise<void> {
  const select = target as HTMLSelectElement;
  const [choice, { file }] = [select.value, spec as FileSpec];
  // This panel gives way to the new source's, unless that is refused.
  select.value = reading;
  const next: FileSpec =
    choice === 'movie' || choice === 'gift'
      ? { kind: choice, file }
      : { kind: 'gift', file, alphaSide: choice as AlphaSide };
  await bench.editWith([specOf(originalOf(spec)!, next)], (opened) => reread(node, opened));
}

async function seek({ target }: Event): Promise<void> {
  transport.playing.value = false;
  await clip!.seek((time.value = (target as HTMLInputElement).valueAsNumber));
  bench.revision.value++;
}

function setSound({ target }: Event): void {
  void unlockAudio();
  voice.value!.muted = !(target as HTMLInputElement).checked;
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
  <label v-if="voice">Sound <input type="checkbox" :checked="!voice.muted" @change="setSound" /></label>
  <label v-if="spec.kind === 'movie' || spec.kind === 'gift'">
    Read it as
    <select :value="reading" @change="attempt(() => readAs($event))">
      <option v-for="(title, value) in READINGS" :key="value" :value>{{ title }}</option>
    </select>
  </label>
  <SourceMenu label="Replace with" :use="replace" />
</template>

<style scoped>
[type='range'] {
  flex: 1;
}
</style>
