<script setup lang="ts">
import { useEventListener } from '@vueuse/core';
import { Camera, captureBlob, defineFilter, MovieWriter, Picture, type GraphNode } from 'framepipe';
import {
  bloom,
  crop,
  grain,
  greenScreen,
  halftone,
  pickKeyColor,
  pixellate,
  sepia,
  skinSmoothing,
  toon,
} from 'framepipe/filters';
import { onBeforeUnmount, reactive, ref, shallowRef, triggerRef, useTemplateRef, watch } from 'vue';
import { sampleUrl } from '../playground/model/samples.js';
import { download } from '../theme/files.js';
import NodeCanvas from '../theme/NodeCanvas.vue';
import { showError } from '../theme/notices.js';
import { useDemo } from './use-demo.js';

const LOOKS: Record<string, GraphNode | undefined> = {
  None: undefined,
  'Smooth skin': skinSmoothing(),
  Sepia: sepia(),
  Grain: grain({ amount: 0.1 }),
  Bloom: bloom(),
  Toon: toon(),
  Halftone: halftone(),
  Pixellate: pixellate({ fractionalWidthOfAPixel: 0.02 }),
};

// The subject is input 0, so the result has the camera's size, and a photo the sensor's.
const inFrontOf = defineFilter({
  name: 'inFrontOf',
  inputs: { subject: {}, backdrop: {} },
  alpha: 'premultiplied',
  glsl: 'return subject + backdrop * (1.0 - subject.a);',
});

const { context, run, onFile } = useDemo();
const key = greenScreen();
const staged = key.pipe(inFrontOf(), 0);
const backdrop = crop().addTarget(staged, 1);

const preview = useTemplateRef('preview');
const settings = reactive({ look: 'None', keying: false, tolerance: 0.6 });
const [microphone, mirror, busy] = [ref(true), ref(true), ref(false)];
const container = ref<'mp4' | 'webm'>('mp4');
const devices = shallowRef<readonly { label: string; deviceId: string }[]>([]);
const camera = shallowRef<Camera>();
const output = shallowRef<GraphNode>();
const writer = shallowRef<MovieWriter>();
let picture: Picture | undefined;

/** Piping replaces what fed an input, so the graph changes between two frames, even while recording. */
function wire(): void {
  if (!camera.value) return;
  key.set({ tolerance: settings.tolerance });
  const filter = LOOKS[settings.look];
  const subject = settings.keying ? staged : camera.value;
  output.value = filter ? subject.pipe(filter) : subject;
  if (writer.value) output.value.addTarget(writer.value);
  if (!picture) return;
  const wider = camera.value.width / camera.value.height / (picture.width / picture.height);
  const [width, height] = [Math.min(1, wider), Math.min(1, 1 / wider)];
  backdrop.set({ cropRegion: [(1 - width) / 2, (1 - height) / 2, width, height] });
}

async function loadBackdrop(source: string | File): Promise<void> {
  const loaded = await Picture.load(source, { context, previewSize: 1920 });
  picture?.dispose();
  picture = loaded.addTarget(backdrop);
  wire();
}

async function listCameras(): Promise<void> {
  devices.value = await Camera.devices();
}

async function start(): Promise<void> {
  camera.value = await Camera.open({ context, facing: 'user', audio: microphone.value });
  camera.value.addTarget(key).on('resize', wire);
  wire();
  await listCameras();
}

async function switchTo(source: Parameters<Camera['switchTo']>[0]): Promise<void> {
  const before = camera.value!.track;
  await camera.value!.switchTo(source).finally(listCameras);
  // A shared screen is ours to stop.
  before.stop();
  mirror.value = !(source instanceof MediaStream) && camera.value!.facing !== 'environment';
  wire();
}

const shareScreen = async (): Promise<void> => switchTo(await navigator.mediaDevices.getDisplayMedia());

async function takePhoto(): Promise<void> {
  const photo = await Picture.load(await camera.value!.takePhoto(output.value), { context });
  download(await captureBlob(photo, { type: 'image/jpeg' }).finally(() => photo.dispose()), 'photo.jpg');
}

async function startRecording(): Promise<void> {
  const options = { container: container.value, audio: camera.value!.audioTrack };
  const starting = (writer.value = output.value!.pipe(new MovieWriter(options)).on('error', showError));
  await starting.start().catch((error: unknown) => {
    starting.dispose();
    writer.value = undefined;
    throw error;
  });
}

async function stopRecording(): Promise<void> {
  const stopping = writer.value!;
  writer.value = undefined;
  const blob = await stopping.finish().finally(() => stopping.dispose());
  download(blob, blob.type.replace('video/', 'recording.'));
}

const showTime = (): void => triggerRef(writer);

function togglePause(): void {
  if (writer.value!.state === 'paused') writer.value!.resume();
  else writer.value!.pause();
  showTime();
}

async function pickKey({ offsetX, offsetY }: MouseEvent): Promise<void> {
  const point = preview.value?.display?.toSource([offsetX, offsetY]);
  if (!camera.value || !point) return;
  const at = [point[0] / camera.value.width, point[1] / camera.value.height] as const;
  if (at.some((share) => share < 0 || share > 1)) return;
  const keyColor = await pickKeyColor(camera.value, { at });
  if (!keyColor) throw new Error('That spot is grey. Click something with a colour.');
  key.set({ keyColor });
  settings.keying = true;
}

/** The buttons rest until the action is done. */
function alone(action: () => Promise<void>): void {
  busy.value = true;
  run(() => action().finally(() => (busy.value = false)));
}

watch(settings, () => run(wire));
useEventListener(navigator.mediaDevices, 'devicechange', () => run(listCameras));
onBeforeUnmount(() => {
  writer.value?.dispose();
  camera.value?.track.stop();
});
const choose = onFile(loadBackdrop);
run(() => loadBackdrop(sampleUrl('lake.jpg')));
</script>

<template>
  <div class="columns">
    <div class="stack">
      <div v-if="!camera" class="off">
        <label>With the microphone <input v-model="microphone" type="checkbox" /></label>
        <button class="primary" :disabled="busy" @click="alone(start)">Start the camera</button>
      </div>
      <NodeCanvas
        v-else
        ref="preview"
        :node="output"
        :options="{ mirror }"
        @frame="showTime"
        @click="run(() => pickKey($event))"
      />
      <section class="panel">
        <h2>Save</h2>
        <div class="buttons">
          <button :disabled="busy || !camera" @click="alone(takePhoto)">Take a photo</button>
          <select v-model="container" aria-label="Movie format">
            <option value="mp4">MP4</option>
            <option value="webm">WebM</option>
          </select>
          <button :disabled="busy || !camera" @click="alone(writer ? stopRecording : startRecording)">
            {{ writer ? 'Stop and save' : 'Record' }}
          </button>
          <button :disabled="busy || !writer" @click="run(togglePause)">
            {{ writer?.state === 'paused' ? 'Resume' : 'Pause' }}
          </button>
          <span v-if="writer" class="code">● {{ writer.time.toFixed(1) }} s</span>
        </div>
      </section>
    </div>
    <div class="stack">
      <section class="panel">
        <h2>Source</h2>
        <template v-if="camera">
          <select
            aria-label="Camera"
            :value="camera.deviceId"
            @change="run(() => switchTo({ deviceId: ($event.target as HTMLSelectElement).value }))"
          >
            <option v-for="{ label, deviceId } in devices" :key="deviceId" :value="deviceId">
              {{ label }}
            </option>
          </select>
          <button :disabled="busy" @click="alone(shareScreen)">Share a screen instead</button>
        </template>
        <label>Mirror the preview <input v-model="mirror" type="checkbox" /></label>
      </section>
      <section class="panel">
        <h2>Look</h2>
        <select v-model="settings.look" aria-label="Filter">
          <option v-for="(_, name) in LOOKS" :key="name">{{ name }}</option>
        </select>
      </section>
      <section class="panel">
        <h2>Green screen</h2>
        <label>Replace the screen <input v-model="settings.keying" type="checkbox" /></label>
        <label
          >Tolerance <input v-model.number="settings.tolerance" type="range" max="1" step="0.01"
        /></label>
        <p>Click your screen in the preview to pick its colour. A picture of yours can go behind you:</p>
        <input type="file" accept="image/*" aria-label="Choose a background" @change="choose" />
      </section>
    </div>
  </div>
</template>

<style scoped>
.off {
  display: grid;
  gap: 12px;
  place-content: center;
  aspect-ratio: 16 / 9;
  border-radius: 12px;
  background: var(--fp-stage);
}
</style>
