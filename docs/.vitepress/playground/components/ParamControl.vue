<script setup lang="ts">
import type { ParamSpec } from 'framepipe';
import { Plus, RotateCcw, X } from 'lucide-vue-next';
import { computed } from 'vue';
import { titleOf } from '../model/assets.js';
import { replaced, without } from '../model/lists.js';
import { inWords } from '../model/words.js';
import { bench } from '../model/workbench.js';
import NumberField from './NumberField.vue';

const props = defineProps<{ name: string; spec: ParamSpec; value: unknown; hint?: string }>();
const emit = defineEmits<{ set: [value: unknown]; reset: [] }>();

const PARTS: Record<string, string[] | undefined> = {
  point: ['x', 'y'],
  size: ['width', 'height'],
  rect: ['x', 'y', 'width', 'height'],
};
const label = computed(() => inWords(props.name));
const isDefault = computed(() => JSON.stringify(props.value) === JSON.stringify(props.spec.default));
const parts = computed(() => PARTS[props.spec.type]);
const list = computed(() => (Array.isArray(props.value) ? (props.value as number[]) : undefined));
const rows = computed(() => props.value as number[][]);
const asset = computed(() => bench.assetOf(props.value));
const hex = computed(() => {
  const bytes = list.value?.slice(0, 3).map((level) => Math.round(255 * Math.min(Math.max(level, 0), 1)));
  return `#${(bytes ?? [0, 0, 0]).map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
});

function setColor({ target }: Event): void {
  const bytes = (target as HTMLInputElement).value.match(/\w\w/g)!;
  const levels = bytes.map((byte) => Number((parseInt(byte, 16) / 255).toFixed(3)));
  emit('set', [...levels, ...(list.value?.slice(3) ?? [])]);
}

/** Until the others are typed in, an unset size is a square, and an unset rect is one at the origin. */
function setPart(index: number, value: number): void {
  const side = Math.max(value, 1);
  const start = props.spec.type === 'rect' ? [0, 0, side, side] : [side, side];
  emit('set', replaced(list.value ?? start, index, value));
}

function addPoint(): void {
  const [[x0, y0] = [0, 0], [x1, y1] = [1, 1]] = rows.value.slice(-2) as [number, number][];
  emit('set', [...rows.value.slice(0, -1), [(x0 + x1) / 2, (y0 + y1) / 2], ...rows.value.slice(-1)]);
}
</script>

<template>
  <div class="param">
    <div class="head">
      <span class="label" :title="hint ? `${name}: ${hint}` : name"
        >{{ label }} <small v-if="'unit' in spec && !name.endsWith('Pixels')">{{ spec.unit }}</small></span
      >
      <button
        v-if="!isDefault"
        class="quiet"
        :aria-label="`Reset ${label}`"
        title="Reset"
        @click="emit('reset')"
      >
        <RotateCcw />
      </button>
      <slot name="button" />
      <input
        v-if="spec.type === 'boolean'"
        type="checkbox"
        :aria-label="label"
        :checked="!!value"
        @change="emit('set', !value)"
      />
      <select
        v-else-if="spec.type === 'choice'"
        :aria-label="label"
        :value
        @change="emit('set', ($event.target as HTMLSelectElement).value)"
      >
        <option v-for="option in spec.options" :key="option">{{ option }}</option>
      </select>
      <input
        v-else-if="spec.type === 'color'"
        type="color"
        :aria-label="label"
        :value="hex"
        @input="setColor"
      />
      <button
        v-else-if="spec.type === 'points'"
        class="quiet"
        :aria-label="`Add to ${label}`"
        @click="addPoint"
      >
        <Plus />
      </button>
    </div>

    <NumberField
      v-if="spec.type === 'number' || spec.type === 'integer'"
      :label
      :value="value as number"
      :range="spec.range"
      :whole="spec.type === 'integer'"
      @set="emit('set', $event)"
    />
    <div v-else-if="spec.type === 'color' && list?.length === 4" class="row">
      <small>alpha</small>
      <NumberField :label="`${label} alpha`" :value="list[3]" :range="[0, 1]" @set="setPart(3, $event)" />
    </div>
    <template v-else-if="parts && spec.type !== 'size' && spec.default">
      <div v-for="(part, index) in parts" :key="part" class="row">
        <small>{{ part[0] }}</small>
        <NumberField
          :label="`${label} ${part}`"
          :value="list![index]"
          :range="[index < 2 ? 0 : 0.01, 1]"
          @set="setPart(index, $event)"
        />
      </div>
    </template>
    <div v-else-if="parts || spec.type === 'vector'" class="cells">
      <NumberField
        v-for="(part, index) in parts ?? list"
        :key="index"
        :label="`${label} ${parts ? part : index + 1}`"
        :value="list?.[index]"
        :whole="!!parts"
        @set="setPart(index, $event)"
      />
    </div>
    <template v-else-if="spec.type === 'matrix' || spec.type === 'points'">
      <div v-for="(row, y) in rows" :key="y" class="cells">
        <NumberField
          v-for="(cell, x) in row"
          :key="x"
          :label="`${label} ${y + 1}, ${x + 1}`"
          :value="cell"
          @set="emit('set', replaced(rows, y, replaced(row, x, $event)))"
        />
        <button
          v-if="spec.type === 'points'"
          class="quiet"
          :aria-label="`Remove ${label} ${y + 1}`"
          @click="emit('set', without(rows, y))"
        >
          <X />
        </button>
      </div>
    </template>
    <p v-else-if="spec.type === 'custom'">
      {{ value && asset ? `${titleOf(asset.spec)}. ` : '' }}Drop a .cube file to use it here.
    </p>
    <slot />
  </div>
</template>

<style scoped>
.param {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 3px;
}
.head,
.cells {
  display: flex;
  gap: 4px;
  align-items: center;
}
.label {
  flex: 1;
  line-height: 22px;
}
small {
  min-width: 0.7rem;
  color: var(--vp-c-text-2);
  font-size: 11px;
}
.quiet {
  height: 22px;
}
.quiet .lucide {
  width: 12px;
}
[type='color'] {
  width: 4rem;
  height: 26px;
  padding: 0 2px;
}
</style>
