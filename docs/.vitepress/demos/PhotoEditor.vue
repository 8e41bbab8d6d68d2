<script setup lang="ts">
import { captureBlob, measure, Picture, type CaptureBlobOptions, type Point } from 'framepipe';
import type { Histogram } from 'framepipe/filters';
import { computed, reactive, ref, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import { sampleUrl } from '../playground/model/samples.js';
import { download } from '../theme/files.js';
import NodeCanvas from '../theme/NodeCanvas.vue';
import { Darkroom } from './darkroom.js';
import PhotoHistogram from './PhotoHistogram.vue';
import PhotoSliders from './PhotoSliders.vue';
import { useDemo } from './use-demo.js';

const capitalised = (word: string): string => word[0]!.toUpperCase() + word.slice(1);
const labelled = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, capitalised(name)]));

const LIGHT = labelled('exposure', 'contrast', 'highlights', 'shadows', 'whites', 'blacks', 'clarity');
const COLOR = labelled('temperature', 'tint', 'vibrance', 'saturation');
const IN_MASK = labelled('exposure', 'contrast', 'temperature', 'saturation');
const MIXER_COLORS = ['red', 'orange', 'yellow', 'green', 'aqua', 'blue', 'purple', 'magenta'];
const FORMATS = {
  'JPEG, Display P3': { type: 'image/jpeg', quality: 0.92 },
  'JPEG, sRGB': { type: 'image/jpeg', quality: 0.92, colorSpace: 'srgb' },
  'PNG, 16 bits': { type: 'image/png', bitDepth: 16 },
} satisfies Record<string, CaptureBlobOptions>;

const { context, run, onFile } = useDemo({ colorSpace: 'display-p3', precision: 'float16' });
const room = new Darkroom();
const photo = shallowRef<Picture>();
const counts = shallowRef<Histogram>();
const view = useTemplateRef('view');
const level = ref<Record<string, number>>({});
const whole = ref<Record<string, number>>({});
const part = ref<Record<string, number>>({});
const mixerColor = ref('orange');
const mixer = computed(() =>
  Object.fromEntries(['Hue', 'Saturation', 'Lightness'].map((kind) => [mixerColor.value + kind, kind])),
);
const mask = reactive({ shape: undefined as 'linear' | 'radial' | undefined, invert: false, shown: false });
const divider = ref(0);
const file = reactive({
  format: 'JPEG, Display P3' as keyof typeof FORMATS,
  exif: false,
  keepLocation: false,
});
const saving = ref(false);
let [name, opening] = ['balloons', new AbortController()];

async function open(source: string | File): Promise<void> {
  opening.abort();
  const { signal } = (opening = new AbortController());
  const opened = await Picture.load(source, { context, signal, previewSize: 2048 }).catch(
    (error: unknown) => {
      if (!signal.aborted) throw error;
    },
  );
  if (!opened) return;
  photo.value?.dispose();
  room.show((photo.value = opened));
  if (source instanceof File) name = source.name.replace(/\.\w+$/, '');
}

function reset(): void {
  for (const values of [level, whole, part])
    values.value = Object.fromEntries(Object.keys(values.value).map((key) => [key, 0]));
  mask.shape = undefined;
}

async function save(): Promise<void> {
  const { format, exif, keepLocation } = file;
  saving.value = true;
  const blob = await captureBlob(room.result, {
    ...FORMATS[format],
    exif: exif ? photo.value?.exif : undefined,
    keepLocation,
  }).finally(() => (saving.value = false));
  download(blob, `${name}-edited.${blob.type === 'image/png' ? 'png' : 'jpg'}`);
}

/** One count at a time, and then one more if the picture has changed meanwhile. */
let counting: 'idle' | 'busy' | 'outdated' = 'idle';
async function count(): Promise<void> {
  if (counting !== 'idle') return void (counting = 'outdated');
  try {
    do {
      counting = 'busy';
      counts.value = await measure(room.counts, { preview: true });
    } while ((counting as string) === 'outdated');
  } finally {
    counting = 'idle';
  }
}

let dragStart: Point | undefined;
function drag(event: PointerEvent): void {
  const at = view.value?.display?.toSource([event.offsetX, event.offsetY]);
  if (!mask.shape || !at || !event.buttons) return;
  if (event.type === 'pointerdown') {
    (event.target as Element).setPointerCapture(event.pointerId);
    return void (dragStart = at);
  }
  if (dragStart && photo.value) room.placeMask(dragStart, at, photo.value);
}

watch(level, (values) => room.level.set(values));
watch(whole, (values) => room.whole.set(values));
watch(part, (values) => room.part.set(values));
watchEffect(() => room.useMask(mask.shape, mask.invert));
watchEffect(() => room.divideAt(divider.value));
const shown = computed(() => (mask.shape && mask.shown ? room.gradients[mask.shape] : room.compared));
const choose = onFile(open);
run(() => open(sampleUrl('balloons.jpg')));
</script>

<template>
  <div class="columns photo-editor">
    <div class="stack picture">
      <NodeCanvas
        ref="view"
        :node="shown"
        :class="{ masking: mask.shape }"
        @frame="run(count)"
        @pointerdown="drag"
        @pointermove="drag"
      />
      <label
        >Before
        <input
          v-model.number="divider"
          type="range"
          max="1"
          step="0.001"
          aria-label="Before and after"
          style="flex: 1"
      /></label>
    </div>
    <div class="stack">
      <section class="panel">
        <PhotoHistogram :counts />
        <input type="file" accept="image/*" aria-label="Open a photo" @change="choose" />
        <div class="row">
          <span class="code">{{ photo && `${photo.width}×${photo.height}` }}</span>
          <button @click="reset">Reset</button>
        </div>
        <PhotoSliders v-model="level" :filter="room.level" :labels="{ angle: 'Straighten' }" />
      </section>
      <section class="panel">
        <h2>Light</h2>
        <PhotoSliders v-model="whole" :filter="room.whole" :labels="LIGHT" />
      </section>
      <section class="panel">
        <h2>Colour</h2>
        <PhotoSliders v-model="whole" :filter="room.whole" :labels="COLOR" />
        <label
          >Mixer
          <select v-model="mixerColor">
            <option v-for="color in MIXER_COLORS" :key="color" :value="color">
              {{ capitalised(color) }}
            </option>
          </select></label
        >
        <PhotoSliders v-model="whole" :filter="room.whole" :labels="mixer" prefix="Mixer " />
      </section>
      <section class="panel">
        <h2>Mask</h2>
        <select v-model="mask.shape" aria-label="Mask">
          <option :value="undefined">None</option>
          <option value="linear">Linear gradient</option>
          <option value="radial">Radial gradient</option>
        </select>
        <template v-if="mask.shape">
          <p>Drag on the photo to place it.</p>
          <PhotoSliders v-model="part" :filter="room.part" :labels="IN_MASK" prefix="Masked " />
          <label>Invert <input v-model="mask.invert" type="checkbox" /></label>
          <label>Show the gradient <input v-model="mask.shown" type="checkbox" /></label>
        </template>
      </section>
      <section class="panel">
        <h2>Export</h2>
        <select v-model="file.format" aria-label="Format">
          <option v-for="(_, format) in FORMATS" :key="format">{{ format }}</option>
        </select>
        <label>Keep EXIF <input v-model="file.exif" type="checkbox" :disabled="!photo?.exif" /></label>
        <label
          >Keep location
          <input v-model="file.keepLocation" type="checkbox" :disabled="!photo?.exif || !file.exif"
        /></label>
        <button class="primary" :disabled="!photo || saving" @click="run(save)">Save at full size</button>
      </section>
    </div>
  </div>
</template>

<style>
/* The photo stays in view while the panels scroll. */
.photo-editor .picture {
  position: sticky;
  top: calc(var(--vp-nav-height) + 8px);
  z-index: 1;
  background: var(--vp-c-bg);
}
.photo-editor canvas {
  aspect-ratio: 3 / 2;
  background: #181818;
}
.photo-editor canvas.masking {
  cursor: crosshair;
  touch-action: none;
}
@media (width < 60rem) {
  .photo-editor .picture {
    top: 0;
  }
}
</style>
