<script setup lang="ts">
import { Movie } from 'framepipe';
import { toon, vignette } from 'framepipe/filters';
import { ref, shallowRef, watchEffect } from 'vue';
import { useDemo } from '../demos/use-demo.js';
import { sampleUrl } from '../playground/model/samples.js';
import NodeCanvas from './NodeCanvas.vue';

const { context, run } = useDemo();
const movie = shallowRef<Movie>();
const first = toon();
const last = first.pipe(vignette());
const isPlaying = ref(!matchMedia('(prefers-reduced-motion: reduce)').matches);

run(async () => {
  const opened = await Movie.open(sampleUrl('balloons.mp4'), { context });
  movie.value = Object.assign(opened, { loop: true }).addTarget(first);
});
watchEffect(() => run(() => (isPlaying.value ? movie.value?.play() : movie.value?.pause())));
</script>

<template>
  <div class="tool example">
    <NodeCanvas :node="last" role="img" aria-label="The example's result" />
    <button @click="isPlaying = !isPlaying">{{ isPlaying ? 'Pause' : 'Play' }}</button>
  </div>
</template>

<style scoped>
.example {
  position: relative;
}
canvas {
  display: block;
  width: 100%;
  aspect-ratio: 16 / 9;
  border-radius: 12px;
}
button {
  position: absolute;
  inset: auto 10px 10px auto;
}
</style>
