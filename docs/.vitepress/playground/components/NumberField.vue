<script setup lang="ts">
import { computed } from 'vue';

const props = defineProps<{
  label: string;
  value: number | undefined;
  /** With one, there is a slider too. */
  range?: readonly [number, number];
  whole?: boolean;
}>();
const emit = defineEmits<{ set: [value: number] }>();
const step = computed(() => {
  const [min, max] = props.range ?? [0, 1];
  return props.whole ? 1 : 10 ** Math.floor(Math.log10((max - min) / 100));
});
const shown = computed(() => (props.value === undefined ? '' : Number(props.value.toPrecision(6))));

function take({ target }: Event): void {
  const { valueAsNumber } = target as HTMLInputElement;
  if (!Number.isNaN(valueAsNumber)) emit('set', valueAsNumber);
}

/** A value that was refused does not stay in the box. */
function revert({ target }: Event): void {
  (target as HTMLInputElement).value = String(shown.value);
}
</script>

<template>
  <span class="field">
    <input
      v-if="range"
      type="range"
      :aria-label="label"
      :min="range[0]"
      :max="range[1]"
      :step
      :value="value ?? range[0]"
      @input="take"
    />
    <input
      type="number"
      class="code"
      :aria-label="label"
      :step
      placeholder="auto"
      :value="shown"
      @change="take"
      @blur="revert"
    />
  </span>
</template>

<style scoped>
.field {
  display: flex;
  flex: 1;
  gap: 8px;
  align-items: center;
  min-width: 0;
}
input {
  flex: 1;
  width: 0;
}
[type='number'] {
  height: 26px;
  padding: 0 6px;
  appearance: textfield;
  text-align: right;
}
[type='range'] + input {
  flex: 0 0 4rem;
}
</style>
