<script setup lang="ts">
import { BACKGROUNDS, BEAUTY, LOOKS, type Settings } from './effects.js';
import { STICKERS } from './stickers.js';

const settings = defineModel<Settings>({ required: true });
defineEmits<{ backdrop: [event: Event] }>();
</script>

<template>
  <section class="panel">
    <h2>Background</h2>
    <select v-model="settings.background" aria-label="Background">
      <option v-for="name in BACKGROUNDS" :key="name">{{ name }}</option>
    </select>
    <label v-if="settings.background === 'Blur'">
      Strength <input v-model.number="settings.blur" type="range" min="4" max="40" />
    </label>
    <template v-if="settings.background === 'Green screen'">
      <label>Tolerance <input v-model.number="settings.tolerance" type="range" max="1" step="0.01" /></label>
      <p>Click your screen in the preview to pick its colour.</p>
    </template>
    <template v-if="settings.background === 'Replace' || settings.background === 'Green screen'">
      <p>A picture of yours can go behind you:</p>
      <input
        type="file"
        accept="image/*"
        aria-label="Choose a backdrop"
        @change="$emit('backdrop', $event)"
      />
    </template>
  </section>
  <section class="panel">
    <h2>Face</h2>
    <label v-for="(label, name) in BEAUTY" :key="name">
      {{ label }} <input v-model.number="settings.beauty[name]" type="range" max="1" step="0.05" />
    </label>
    <div class="row">
      Sticker
      <select v-model="settings.sticker" aria-label="Sticker">
        <option v-for="name in ['None', ...Object.keys(STICKERS)]" :key="name">{{ name }}</option>
      </select>
    </div>
  </section>
  <section class="panel">
    <h2>Look</h2>
    <select v-model="settings.look" aria-label="Filter">
      <option v-for="(_, name) in LOOKS" :key="name">{{ name }}</option>
    </select>
  </section>
</template>
