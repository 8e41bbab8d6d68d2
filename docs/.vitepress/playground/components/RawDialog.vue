<script setup lang="ts">
import { pixelFormats } from 'framepipe';
import { reactive } from 'vue';
import type { RawLayout } from '../model/sketch.js';
import ModalForm from './ModalForm.vue';

const { guess } = defineProps<{ file: File; guess: Partial<RawLayout> }>();
const emit = defineEmits<{ answer: [layout?: RawLayout] }>();
const layout = reactive({ ...guess, format: guess.format ?? 'I420' });
</script>

<template>
  <ModalForm title="Raw frames" @submit="emit('answer', { ...layout } as RawLayout)" @close="emit('answer')">
    <p>
      {{ file.name }} has {{ file.size.toLocaleString() }} bytes, and no header to say how they are laid out.
    </p>
    <label
      >Format
      <select v-model="layout.format">
        <option v-for="format in pixelFormats()" :key="format">{{ format }}</option>
      </select></label
    >
    <label>Width <input v-model.number="layout.codedWidth" type="number" min="1" required /></label>
    <label>Height <input v-model.number="layout.codedHeight" type="number" min="1" required /></label>
    <div class="buttons"><button class="primary">Open</button></div>
  </ModalForm>
</template>
