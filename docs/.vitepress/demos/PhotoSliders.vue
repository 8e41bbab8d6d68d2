<script setup lang="ts">
import type { Filter, NumberSpec } from 'framepipe';

/** `labels` names the parameters to show. */
const {
  filter,
  labels,
  prefix = '',
} = defineProps<{ filter: Filter; labels: Record<string, string>; prefix?: string }>();
const values = defineModel<Record<string, number>>({ required: true });

const rangeOf = (name: string): readonly number[] => (filter.definition.params![name] as NumberSpec).range!;
const move = (name: string, value: number): void => void (values.value = { ...values.value, [name]: value });
</script>

<template>
  <label v-for="(label, name) in labels" :key="name" class="photo-slider" @dblclick="move(name, 0)">
    {{ label }}
    <input
      type="range"
      :min="rangeOf(name)[0]"
      :max="rangeOf(name)[1]"
      step="0.01"
      :value="values[name] ?? 0"
      :aria-label="prefix + label"
      @input="move(name, ($event.target as HTMLInputElement).valueAsNumber)"
    />
    <span class="code">{{ (values[name] ?? 0).toFixed(2) }}</span>
  </label>
</template>

<style>
.tool .photo-slider {
  display: grid;
  grid-template-columns: 6rem minmax(0, 1fr) 2.8rem;
}
.photo-slider span {
  text-align: right;
}
</style>
