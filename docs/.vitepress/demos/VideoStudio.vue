<script setup lang="ts">
import { Transition } from 'framepipe';
import type { Display, Point, Scene, SceneLayer } from 'framepipe';
import { reactive, ref, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import NodeCanvas from '../theme/NodeCanvas.vue';
import StudioMixer from './StudioMixer.vue';
import { createMultiview, createScenes, SIZE, type Multiview } from './studio-scenes.js';
import { TYPES, useTakes } from './studio-takes.js';
import { useDemo } from './use-demo.js';

const MODES =
  `normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference
  exclusion hue saturation color luminosity add subtract`.split(/\s+/);

const demo = useDemo();
const { context, run } = demo;
// Preview and program are two transitions over the same scenes.
const [preview, program] = [new Transition({ context, ...SIZE }), new Transition({ context, ...SIZE })];
const [previewView, multiviewView] = [useTemplateRef('previewView'), useTemplateRef('multiviewView')];
const scenes = shallowRef<Record<string, Scene>>({});
const multiview = shallowRef<Multiview>();
const duration = ref(1);
const { next, onAir, tallied, type, bar, take, holdBar, moveBar } = useTakes(demo, program, scenes);

watchEffect(() => {
  scenes.value[next.value]?.pipe(preview);
  multiview.value?.tally('preview', next.value);
});
watchEffect(() => tallied.value && multiview.value?.tally('program', tallied.value));

const pointOn = (view: { display?: Display } | null, { offsetX, offsetY }: MouseEvent): Point =>
  view?.display?.toSource([offsetX, offsetY]) ?? [-1, -1];

function cue(event: MouseEvent): void {
  next.value = multiview.value?.nameAt(pointOn(multiviewView.value, event)) ?? next.value;
}

const layer = reactive<Pick<SceneLayer['params'], 'blendMode' | 'opacity' | 'rotation' | 'cornerRadius'>>({
  blendMode: 'normal',
  opacity: 1,
  rotation: 0,
  cornerRadius: 0,
});
let touched: SceneLayer | undefined;
let grip: Point = [0, 0];
watch(layer, () => touched?.set({ ...layer }));

function grab(event: PointerEvent): void {
  const point = pointOn(previewView.value, event);
  touched = (preview.current as Scene | undefined)?.layerAt(point);
  if (!touched) return;
  const { x, y, blendMode, opacity, rotation, cornerRadius } = touched.params;
  grip = [point[0] - x, point[1] - y];
  Object.assign(layer, { blendMode, opacity, rotation, cornerRadius });
  (event.target as Element).setPointerCapture(event.pointerId);
}

function drag(event: PointerEvent): void {
  if (!(event.target as Element).hasPointerCapture(event.pointerId)) return;
  const [x, y] = pointOn(previewView.value, event);
  touched?.set({ x: Math.round(x - grip[0]), y: Math.round(y - grip[1]) });
}

run(async () => {
  const { movie, scenes: made } = await createScenes(context);
  multiview.value = await createMultiview(context, made);
  scenes.value = made;
  movie.loop = true;
  take({ type: 'cut' });
  await movie.play();
});
</script>

<template>
  <div class="columns">
    <div class="stack">
      <div class="row">
        <section class="stack" style="flex: 1">
          <h2>Preview</h2>
          <NodeCanvas
            ref="previewView"
            :node="preview"
            style="touch-action: none; cursor: move"
            @pointerdown="grab"
            @pointermove="drag"
          />
        </section>
        <section class="stack" style="flex: 1">
          <h2>Program</h2>
          <NodeCanvas :node="program" />
        </section>
      </div>
      <h2>Multiview</h2>
      <NodeCanvas
        ref="multiviewView"
        :node="multiview?.scene"
        style="aspect-ratio: 8 / 3; cursor: pointer"
        @click="cue"
      />
      <StudioMixer v-if="onAir" :demo :program :scenes />
    </div>
    <div class="stack">
      <section class="panel">
        <h2>Transition</h2>
        <label
          >Next scene
          <select v-model="next">
            <option v-for="(_, name) in scenes" :key="name">{{ name }}</option>
          </select></label
        >
        <label
          >Type
          <select v-model="type">
            <option v-for="each in TYPES" :key="each">{{ each }}</option>
          </select></label
        >
        <label>Seconds <input v-model.number="duration" type="range" min="0.2" max="4" step="0.1" /></label>
        <button class="primary" :disabled="!onAir" @click="take({ duration })">Take</button>
        <label
          >By hand
          <input
            :value="bar"
            type="range"
            max="1"
            step="0.01"
            :disabled="!onAir"
            @pointerdown="holdBar"
            @input="moveBar"
        /></label>
        <p>On air: {{ onAir }}</p>
      </section>
      <section class="panel">
        <h2>The last layer touched</h2>
        <label
          >Blend
          <select v-model="layer.blendMode">
            <option v-for="mode in MODES" :key="mode">{{ mode }}</option>
          </select></label
        >
        <label>Opacity <input v-model.number="layer.opacity" type="range" max="1" step="0.01" /></label>
        <label>Rotation <input v-model.number="layer.rotation" type="range" min="-180" max="180" /></label>
        <label>Corners <input v-model.number="layer.cornerRadius" type="range" max="150" /></label>
      </section>
    </div>
  </div>
</template>
