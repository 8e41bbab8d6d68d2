<script setup lang="ts">
import { computed, onBeforeUnmount, onMounted, ref, shallowRef, useTemplateRef, watchEffect } from 'vue';
import { sampleUrl } from '../playground/model/samples.js';
import { useDemo } from './use-demo.js';
import { CAMERA_NAMES, SampleCamera } from './wall/sample-camera.js';
import { Tile } from './wall/tile.js';
import TilePanel from './wall/TilePanel.vue';

// On its context's own canvas, the wall is drawn with no copy.
const canvas = document.createElement('canvas');
const { context } = useDemo({ canvas });
const wall = useTemplateRef('wall');
onMounted(() => wall.value!.prepend(canvas));

const tiles = shallowRef<Tile[]>([]);
const chosen = ref(0);
const isEnlarged = ref(false);
const address = ref('');
const selected = computed(() => tiles.value[chosen.value]!);
const shown = computed(() => (isEnlarged.value ? [selected.value] : tiles.value));
const columns = computed(() => Math.sqrt(shown.value.length));

function sampleTile(index: number): Tile {
  const name = CAMERA_NAMES[index % CAMERA_NAMES.length]!;
  const camera = new SampleCamera(sampleUrl(`live/${name}.flv`), Math.floor(index / CAMERA_NAMES.length));
  return new Tile(`${index + 1} ${name}`, camera, canvas, context);
}

function resize(count: number): void {
  for (const tile of tiles.value.slice(count)) tile.dispose();
  tiles.value = Array.from({ length: count }, (_, index) => tiles.value[index] ?? sampleTile(index));
  if (chosen.value >= count) chosen.value = 0;
}

function replaceSelected(): void {
  const url = address.value.trim();
  selected.value.dispose();
  const tile = url
    ? new Tile(`${chosen.value + 1} your stream`, url, canvas, context)
    : sampleTile(chosen.value);
  tiles.value = tiles.value.map((old) => (old === selected.value ? tile : old));
}

resize(4);
onBeforeUnmount(() => tiles.value.forEach((tile) => tile.dispose()));

watchEffect(() => {
  const side = 1 / columns.value;
  for (const tile of tiles.value) {
    const index = shown.value.indexOf(tile);
    const [column, row] = [index % columns.value, Math.floor(index / columns.value)];
    tile.place(index < 0 ? undefined : [column * side, row * side, side, side]);
  }
});
</script>

<template>
  <div class="columns">
    <div class="stack">
      <div ref="wall" class="wall" :style="{ '--columns': columns }">
        <button
          v-for="tile in shown"
          :key="tile.name"
          :aria-pressed="tile === selected"
          :data-state="tile.state.value"
          @click="chosen = tiles.indexOf(tile)"
          @dblclick="isEnlarged = !isEnlarged"
        >
          <span>{{ tile.name }}</span>
          <b v-if="tile.state.value !== 'playing'">{{ tile.state.value }}</b>
        </button>
      </div>
      <div class="buttons">
        <button
          v-for="count in [4, 9, 16]"
          :key="count"
          :aria-pressed="tiles.length === count"
          @click="resize(count)"
        >
          {{ count }} cameras
        </button>
        <button :aria-pressed="isEnlarged" @click="isEnlarged = !isEnlarged">Enlarge</button>
      </div>
    </div>
    <div class="stack">
      <TilePanel :tile="selected" />
      <form class="panel" @submit.prevent="replaceSelected">
        <h2>Your own stream</h2>
        <div class="row">
          <input v-model="address" aria-label="Address" placeholder="https://… or wss://…" style="flex: 1" />
          <button>Show here</button>
        </div>
        <p>
          FLV, MPEG-TS, fragmented MP4 or HLS, from a server that allows CORS. Left empty, it brings the
          sample back.
        </p>
      </form>
    </div>
  </div>
</template>

<style scoped>
.wall {
  position: relative;
  display: grid;
  grid-template: repeat(var(--columns), minmax(0, 1fr)) / repeat(var(--columns), minmax(0, 1fr));
  aspect-ratio: 16 / 9;
}
.wall :deep(canvas) {
  position: absolute;
  border-radius: 0;
}
.wall button {
  position: relative;
  height: auto;
  border: 1px solid #000;
  border-radius: 0;
  color: #fff;
  background: none;
}
.wall button[aria-pressed='true'] {
  border: 3px solid var(--vp-c-brand-1);
}
/* A frozen picture would look live. */
.wall button:not([data-state='playing']) {
  background: #000b;
}
.wall span {
  position: absolute;
  inset: 4px auto auto 4px;
  padding: 0 6px;
  border-radius: 4px;
  background: #000a;
  font-size: 11px;
}
.wall b {
  font-size: 12px;
  text-transform: uppercase;
}
</style>
