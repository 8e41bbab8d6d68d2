<script setup lang="ts">
import { useEventListener } from '@vueuse/core';
import { captureBlob, Movie, unlockAudio, type MovieDecoder } from 'framepipe';
import { saturation } from 'framepipe/filters';
import { reactive, ref, shallowRef, triggerRef, watch, watchEffect } from 'vue';
import { sampleUrl } from '../playground/model/samples.js';
import { download } from '../theme/files.js';
import NodeCanvas from '../theme/NodeCanvas.vue';
import { showError } from '../theme/notices.js';
import { useDemo } from './use-demo.js';

const DECODERS: Record<MovieDecoder, string> = {
  native: "the browser's own decoder",
  element: 'a hidden <video>',
  custom: 'a decoder of your own',
  wasm: 'the WASM decoder, in a worker',
};
const ARROWS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

const { context, run, onFile } = useDemo();
const filter = saturation();
const movie = shallowRef<Movie>();
const settings = reactive({ playbackRate: 1, loop: true, muted: true, volume: 0.8 });
const strength = ref(1);
/** While a seek is under way, the bar is the user's to move. */
const sought = ref<number>();
const refresh = (): void => triggerRef(movie);
/** The movie that plays on when the bar's thumb is let go. */
let held: Movie | undefined;
let opening: AbortController | undefined;

async function open(source: string | File): Promise<void> {
  opening?.abort();
  const { signal } = (opening = new AbortController());
  const opened = await Movie.open(source, { context, signal }).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  if (!opened) return;
  movie.value?.dispose();
  movie.value = Object.assign(opened, settings).addTarget(filter);
  opened.on('frame', refresh).on('ended', refresh).on('error', refresh).on('error', showError);
  await opened.play();
}

function control(action: (movie: Movie) => unknown): void {
  run(() => movie.value && action(movie.value));
  refresh();
}

function seek(time: number): void {
  sought.value = time;
  control((movie) => movie.seek(time).finally(() => sought.value === time && (sought.value = undefined)));
}

/** An arrow moves by a frame, or by a second while the movie plays. The bar's own step may be too small to leave a frame. */
function nudge(event: KeyboardEvent): void {
  const direction = ARROWS[event.key];
  if (!direction || !movie.value || event.altKey || event.metaKey) return;
  event.preventDefault();
  if (movie.value.paused) control((movie) => movie.step(direction));
  else seek((sought.value ?? movie.value.time) + direction);
}

function hold(): void {
  if (movie.value?.paused === false) held = movie.value;
  control((movie) => movie.pause());
}

useEventListener(['pointerup', 'pointercancel'], () => {
  if (held) control((movie) => movie === held && movie.play());
  held = undefined;
});

const save = (): void =>
  control(async ({ index }) => download(await captureBlob(filter), `frame-${index + 1}.png`));

watch(settings, () => movie.value && Object.assign(movie.value, settings));
watchEffect(() => filter.set({ saturation: strength.value }));
const choose = onFile(open);
run(() => open(sampleUrl('lake-h265.mp4')));
</script>

<template>
  <div class="columns">
    <div class="stack">
      <NodeCanvas :node="filter" />
      <input
        type="range"
        :max="movie?.duration"
        step="any"
        :value="sought ?? movie?.time ?? 0"
        aria-label="Position"
        @input="seek(($event.target as HTMLInputElement).valueAsNumber)"
        @keydown="nudge"
        @pointerdown.left="hold"
      />
      <div class="row" style="flex-wrap: wrap">
        <div class="buttons">
          <button @click="control((movie) => (movie.paused ? movie.play() : movie.pause()))">
            {{ movie?.paused === false ? 'Pause' : 'Play' }}
          </button>
          <button aria-label="Previous frame" @click="control((movie) => movie.step(-1))">−1</button>
          <button aria-label="Next frame" @click="control((movie) => movie.step())">+1</button>
        </div>
        <span v-if="movie" class="code"
          >frame {{ movie.index + 1 }} of {{ movie.frameCount }} · {{ movie.time.toFixed(2) }} of
          {{ movie.duration.toFixed(2) }} s</span
        >
      </div>
    </div>
    <div class="stack">
      <section class="panel">
        <h2>Movie</h2>
        <input type="file" accept="video/*,.mkv" aria-label="Open a movie" @change="choose" />
        <p v-if="movie">
          {{ movie.width }}×{{ movie.height }} at {{ Number(movie.frameRate.toFixed(2)) }} fps, by
          {{ DECODERS[movie.decoder] }}
        </p>
      </section>
      <section class="panel">
        <h2>Playback</h2>
        <label
          >Speed
          <select v-model="settings.playbackRate">
            <option v-for="rate in [0.25, 0.5, 1, 2]" :key="rate" :value="rate">{{ rate }}×</option>
          </select></label
        >
        <label>Loop <input v-model="settings.loop" type="checkbox" /></label>
        <label>Muted <input v-model="settings.muted" type="checkbox" @click="unlockAudio" /></label>
        <label>Volume <input v-model.number="settings.volume" type="range" max="1" step="0.01" /></label>
      </section>
      <section class="panel">
        <h2>Picture</h2>
        <label>Saturation <input v-model.number="strength" type="range" max="2" step="0.01" /></label>
        <button @click="save">Save this frame as PNG</button>
      </section>
    </div>
  </div>
</template>
