<script setup lang="ts">
import type { Keyframe } from 'framepipe';
import { Diamond, X } from 'lucide-vue-next';
import { attempt } from '../../theme/notices.js';
import { withKey } from '../model/keys.js';
import { replaced, without } from '../model/lists.js';
import { transport } from '../model/transport.js';
import NumberField from './NumberField.vue';

/** `here` is the index of the one at the playhead. */
const { keys } = defineProps<{ label: string; keys: readonly Keyframe[]; here: number }>();
const emit = defineEmits<{ set: [keys: readonly Keyframe[]] }>();

const EASINGS = ['linear', 'ease-in', 'ease-out', 'ease-in-out', 'step-end'];

function retime(index: number, time: number): void {
  emit('set', withKey(without(keys, index), { ...keys[index]!, time: Math.max(time, 0) }, transport.step));
}

function ease(index: number, { target }: Event): void {
  emit('set', replaced(keys, index, { ...keys[index]!, easing: (target as HTMLSelectElement).value }));
}
</script>

<template>
  <ol :aria-label="`Keyframes of ${label}`">
    <li v-for="({ time, easing = 'linear' }, index) in keys" :key="index" class="row">
      <button
        class="quiet"
        :class="{ here: index === here }"
        :aria-label="`Go to keyframe ${index + 1}`"
        title="Go to it"
        @click="attempt(() => transport.stopAt(time))"
      >
        <Diamond />
      </button>
      <NumberField
        :label="`When keyframe ${index + 1} is`"
        :value="Number(time.toFixed(3))"
        @set="retime(index, $event)"
      />
      <small>s</small>
      <select
        :aria-label="`Easing from keyframe ${index + 1}`"
        :value="easing"
        :disabled="index === keys.length - 1"
        @change="ease(index, $event)"
      >
        <option v-for="name in new Set([...EASINGS, easing])" :key="name">{{ name }}</option>
      </select>
      <button
        class="quiet"
        :aria-label="`Remove keyframe ${index + 1}`"
        @click="emit('set', without(keys, index))"
      >
        <X />
      </button>
    </li>
  </ol>
</template>

<style scoped>
ol {
  display: grid;
  gap: 3px;
  border-left: 2px solid var(--vp-c-brand-soft);
}
li {
  gap: 4px;
}
button,
select {
  height: 26px;
}
.lucide {
  width: 12px;
}
.here .lucide {
  color: var(--vp-c-brand-1);
  fill: currentColor;
}
small {
  color: var(--vp-c-text-2);
}
</style>
