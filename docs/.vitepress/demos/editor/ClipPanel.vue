<script setup lang="ts">
import { computed } from 'vue';
import { lengthOf, trackOf, TRANSITIONS, type Item } from './project.js';

const { item } = defineProps<{ item: Item }>();
const emit = defineEmits<{ preview: [changes: Partial<Item>]; commit: [] }>();

const ALL_KINDS = ['movie', 'picture', 'sound', 'title'] as const;
const SLIDERS = [
  { key: 'exposure', label: 'Exposure', min: -2, max: 2, kinds: ['movie', 'picture'] },
  { key: 'saturation', label: 'Saturation', min: 0, max: 2, kinds: ['movie', 'picture'] },
  { key: 'volume', label: 'Volume', min: 0, max: 2, kinds: ['movie', 'sound'] },
  { key: 'fadeIn', label: 'Fade in', min: 0, max: 2, kinds: ALL_KINDS },
  { key: 'fadeOut', label: 'Fade out', min: 0, max: 2, kinds: ALL_KINDS },
] as const;
const sliders = computed(() => SLIDERS.filter(({ kinds }) => kinds.some((kind) => kind === item.media.kind)));

function change(key: keyof Item, { target }: Event): void {
  const { value } = target as HTMLInputElement;
  emit('preview', { [key]: typeof item[key] === 'number' ? Number(value) : value });
}
</script>

<template>
  <section class="panel" @change="emit('commit')">
    <h2>{{ item.media.kind }} · {{ lengthOf(item).toFixed(2) }} s</h2>
    <label v-if="item.media.kind === 'title'"
      >Text <input :value="item.name" maxlength="200" @input="change('name', $event)"
    /></label>
    <label v-if="trackOf(item) === 'Video' && item.at">
      Transition
      <select :value="item.transition" @input="change('transition', $event)">
        <option v-for="name in TRANSITIONS" :key="name">{{ name }}</option>
      </select>
    </label>
    <label v-if="Number.isFinite(item.media.duration)">
      Speed
      <select :value="item.speed" @input="change('speed', $event)">
        <option v-for="speed in [0.5, 1, 2, 4]" :key="speed" :value="speed">{{ speed }}×</option>
      </select>
    </label>
    <label v-for="{ key, label, min, max } in sliders" :key>
      {{ label }}
      <input type="range" :min :max step="0.05" :value="item[key]" @input="change(key, $event)" />
    </label>
  </section>
</template>
