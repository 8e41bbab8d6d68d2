<script setup lang="ts">
import { peaksOf, thumbnailsOf, type Clip } from 'framepipe';
import { onWatcherCleanup, useTemplateRef, watch } from 'vue';
import { showError } from '../../theme/notices.js';
import type { Item } from './project.js';

const { clip = undefined, item, width } = defineProps<{ clip?: Clip; item: Item; width: number }>();
const canvas = useTemplateRef('canvas');
const [HEIGHT, THUMBNAIL_WIDTH, WIDEST] = [54, 96, 4096];

async function drawThumbnails(pen: CanvasRenderingContext2D, signal: AbortSignal): Promise<void> {
  const count = Math.ceil(pen.canvas.width / THUMBNAIL_WIDTH);
  const step = pen.canvas.width / count;
  let x = 0;
  for await (const { pixels } of thumbnailsOf(clip!, { count, height: HEIGHT, signal })) {
    const image = new ImageData(new Uint8ClampedArray(pixels.data), pixels.width, pixels.height);
    pen.putImageData(
      image,
      Math.round(x + (step - pixels.width) / 2),
      0,
      (pixels.width - step) / 2,
      0,
      step + 1,
      HEIGHT,
    );
    x += step;
  }
}

async function drawWaveform(pen: CanvasRenderingContext2D, signal: AbortSignal): Promise<void> {
  const peaks = await peaksOf(clip!, { count: pen.canvas.width, signal });
  pen.fillStyle = '#fff8';
  peaks.forEach((peak, x) => pen.fillRect(x, (HEIGHT * (1 - peak)) / 2, 1, Math.max(HEIGHT * peak, 1)));
}

watch(
  [() => clip, () => width, () => item.from, () => item.to, () => item.exposure, () => item.saturation],
  () => {
    if (!clip) return;
    const stale = new AbortController();
    // A drag would start a decoder at each move.
    const timer = setTimeout(() => {
      const size = { width: Math.min(Math.ceil(width), WIDEST), height: HEIGHT };
      const pen = Object.assign(canvas.value!, size).getContext('2d')!;
      const draw = item.media.kind === 'sound' ? drawWaveform : drawThumbnails;
      draw(pen, stale.signal).catch((error: unknown) => stale.signal.aborted || showError(error));
    }, 200);
    onWatcherCleanup(() => {
      clearTimeout(timer);
      stale.abort();
    });
  },
  { immediate: true },
);
</script>

<template>
  <canvas ref="canvas" />
</template>

<style scoped>
canvas {
  position: absolute;
  inset: 0;
  height: 100%;
  aspect-ratio: auto;
  border-radius: 0;
  background: none;
}
</style>
