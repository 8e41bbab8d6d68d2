<script setup lang="ts">
import { defineFilter, Transition } from 'framepipe';
import type { Display, Point, Scene, SceneLayer, SwitchOptions } from 'framepipe';
import { reactive, ref, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import NodeCanvas from '../theme/NodeCanvas.vue';
import StudioMixer from './StudioMixer.vue';
import { createMultiview, createScenes, SIZE, type Multiview } from './studio-scenes.js';
import { useDemo } from './use-demo.js';

const TYPES = ['fade', 'cut', 'fade-through-color', 'slide', 'swipe', 'luma-wipe', 'stinger'] as const;
const MODES =
  `normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference
  exclusion hue saturation color luminosity add subtract`.split(/\s+/);

const demo = useDemo();
const { context, run } = demo;
// Preview and program are two transitions over the same scenes.
const [preview, program] = [new Transition({ context, ...SIZE }), new Transition({ context, ...SIZE })];
const generator = { context, outputSize: [SIZE.width, SIZE.height] } as const;
const matte = defineFilter({
  name: 'iris',
  inputs: {},
  glsl: 'return vec3(length((uv - 0.5) * vec2(1.74, 0.98)));',
})(generator);
const overlay = defineFilter({
  name: 'banner',
  inputs: {},
  params: { sweep: { type: 'number', default: 0 } },
  alpha: 'straight',
  glsl: `float along = abs(uv.x + 0.2 * uv.y - mix(-0.8, 2.0, sweep));
    return vec4(mix(vec3(1.0, 0.7, 0.33), vec3(0.3, 0.1, 0.5), along), 1.0 - smoothstep(0.7, 0.8, along));`,
})(generator);

/** Setting it draws another frame, so it is set only when it must move. */
function sweep(): void {
  if (overlay.params.sweep !== program.progress) overlay.set({ sweep: program.progress });
}

const [previewView, multiviewView] = [useTemplateRef('previewView'), useTemplateRef('multiviewView')];
const scenes = shallowRef<Record<string, Scene>>({});
const multiview = shallowRef<Multiview>();
const [next, onAir, duration, bar] = [ref('Live'), ref(''), ref(1), ref(0)];
const type = ref<(typeof TYPES)[number]>('fade');

watchEffect(() => {
  scenes.value[next.value]?.pipe(preview);
  multiview.value?.tally('preview', next.value);
});

async function take(options: SwitchOptions): Promise<void> {
  const [name, names] = [next.value, Object.keys(scenes.value)];
  overlay.set({ sweep: 0 });
  multiview.value!.tally('program', name);
  const settings = { type: type.value, matte, overlay, easing: 'ease-in-out', ...options } as const;
  if (!(await program.switchTo(scenes.value[name]!, settings))) return;
  [onAir.value, bar.value] = [name, 0];
  next.value = names[(names.indexOf(name) + 1) % names.length]!;
}

function takeByHand(): void {
  if (program.current !== preview.current) run(() => take({ clock: 'manual' }));
  program.progress = bar.value;
}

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
  await Promise.all([take({ type: 'cut' }), movie.play()]);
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
          <NodeCanvas :node="program" @frame="sweep" />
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
        <button class="primary" :disabled="!onAir" @click="run(() => take({ duration }))">Take</button>
        <label
          >By hand
          <input v-model.number="bar" type="range" max="1" step="0.01" :disabled="!onAir" @input="takeByHand"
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
