<script setup lang="ts">
import type { Scene } from 'framepipe';
import { attempt } from '../../theme/notices.js';
import { rereadOn } from '../model/reread.js';
import { bringToFront, layerSpecsOf, SCENE_SPECS } from '../model/scenes.js';
import { bench } from '../model/workbench.js';
import InputSelect from './InputSelect.vue';
import ParamList from './ParamList.vue';

const props = defineProps<{ scene: Scene }>();
const layers = rereadOn([bench.cards], () => props.scene.layers);
const specs = rereadOn([bench.revision], () => layerSpecsOf(props.scene));
</script>

<template>
  <p>Its layers, from back to front. Wire a node to its lowest dot to add one.</p>
  <details v-for="(layer, index) in layers" :key="index" :open="index === layers.length - 1">
    <summary>{{ bench.titleOf(layer.node) }}</summary>
    <div class="stack" role="group" :aria-label="`Layer ${index + 1}`">
      <ParamList :owner="layer" :specs animates />
      <InputSelect :reader="scene" :index label="Shows" />
      <button
        v-if="index < layers.length - 1"
        @click="attempt(() => bench.edit(() => bringToFront(scene, layer)))"
      >
        Bring to the front
      </button>
    </div>
  </details>
  <InputSelect :key="layers.length" :reader="scene" :index="layers.length" label="Add a layer" />
  <details>
    <summary>Size and background</summary>
    <div class="stack"><ParamList :owner="scene" :specs="SCENE_SPECS" /></div>
  </details>
</template>
