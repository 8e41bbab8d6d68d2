<script setup lang="ts">
import { captureBlob, Picture, type GraphNode } from 'framepipe';
import { pickKeyColor } from 'framepipe/filters';
import { onScopeDispose, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { sampleUrl } from '../playground/model/samples.js';
import { download, takeFiles } from '../theme/files.js';
import NodeCanvas from '../theme/NodeCanvas.vue';
import { showError } from '../theme/notices.js';
import EffectPanels from './camera/EffectPanels.vue';
import { Effects, initialSettings } from './camera/effects.js';
import { paintSticker } from './camera/stickers.js';
import { useCamera } from './camera/use-camera.js';
import { useRecording } from './camera/use-recording.js';
import { useDemo } from './use-demo.js';

const demo = useDemo();
const { context, run, onFile } = demo;
const { camera, devices, mirror, start, switchTo, shareScreen } = useCamera(demo);
const { writer, ...recording } = useRecording();

const preview = useTemplateRef('preview');
const settings = ref(initialSettings());
const [microphone, busy, loading] = [ref(true), ref(false), ref(0)];
const container = ref<'mp4' | 'webm'>('mp4');
const [portrait, backdrop] = [shallowRef<Picture>(), shallowRef<Picture>()];
const output = shallowRef<GraphNode>();
let effects: Effects | undefined;

function wire(): void {
  if (!effects) return;
  output.value = effects.wire(camera.value ?? portrait.value!, backdrop.value!, settings.value);
  if (writer.value) output.value.addTarget(writer.value);
  loading.value++;
  effects
    .load(settings.value)
    .catch((error: unknown) => context.disposed || showError(error))
    .finally(() => loading.value--);
}

async function load(into: typeof portrait, file: string | File): Promise<void> {
  const loaded = await Picture.load(file, { context, previewSize: 1920 });
  into.value?.dispose();
  into.value = loaded;
  wire();
}

async function setUp(): Promise<void> {
  const [Sunglasses, Crown] = await Promise.all([
    paintSticker(context, 'Sunglasses'),
    paintSticker(context, 'Crown'),
    load(portrait, sampleUrl('portrait.jpg')),
    load(backdrop, sampleUrl('lake.jpg')),
  ]);
  effects = new Effects(portrait.value!, { Sunglasses, Crown });
  wire();
}

async function takePhoto(): Promise<void> {
  const still = camera.value && (await Picture.load(await camera.value.takePhoto(output.value), { context }));
  const saving = captureBlob(still ?? output.value!, { type: 'image/jpeg' });
  download(await saving.finally(() => still?.dispose()), 'photo.jpg');
}

function record(): Promise<void> {
  // A portrait has no frames of its own.
  const source = camera.value ? { audio: camera.value.audioTrack } : { frameRate: 30 };
  return recording.start(output.value!, { container: container.value, ...source });
}

async function pickKey({ offsetX, offsetY }: MouseEvent): Promise<void> {
  const source = camera.value ?? portrait.value;
  const point = preview.value?.display?.toSource([offsetX, offsetY]);
  if (!source || !point || settings.value.background !== 'Green screen') return;
  const at = [point[0] / source.width, point[1] / source.height] as const;
  if (at.some((share) => share < 0 || share > 1)) return;
  const keyColor = await pickKeyColor(source, { at });
  if (!keyColor) throw new Error('That spot is grey. Click something with a colour.');
  effects!.key.set({ keyColor });
}

/** The buttons rest until the action is done. */
function alone(action: () => Promise<void>): void {
  busy.value = true;
  run(() => action().finally(() => (busy.value = false)));
}

const choosePortrait = (event: Event): void =>
  takeFiles(event).forEach((file) => run(() => load(portrait, file)));

const chooseBackdrop = onFile(async (file) => {
  await load(backdrop, file);
  if (settings.value.background !== 'Green screen') settings.value.background = 'Replace';
});

watch(settings, () => run(wire), { deep: true });
watch(camera, wire);
onScopeDispose(() => effects?.dispose());
run(setUp);
</script>

<template>
  <div class="columns">
    <div class="stack">
      <NodeCanvas ref="preview" :node="output" :options="{ mirror }" @click="run(() => pickKey($event))" />
      <section class="panel">
        <h2>Save</h2>
        <div class="buttons">
          <button :disabled="busy || !output" @click="alone(takePhoto)">Take a photo</button>
          <select v-model="container" aria-label="Movie format">
            <option value="mp4">MP4</option>
            <option value="webm">WebM</option>
          </select>
          <button :disabled="busy || !output" @click="alone(writer ? recording.stop : record)">
            {{ writer ? 'Stop and save' : 'Record' }}
          </button>
          <button :disabled="busy || !writer" @click="run(recording.togglePause)">
            {{ writer?.state === 'paused' ? 'Resume' : 'Pause' }}
          </button>
          <span v-if="writer" class="code">● {{ writer.time.toFixed(1) }} s</span>
          <span v-if="loading" class="loading">Loading the model…</span>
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
            @change="run(() => switchTo(($event.target as HTMLSelectElement).value))"
          >
            <option v-for="{ label, deviceId } in devices" :key="deviceId" :value="deviceId">
              {{ label }}
            </option>
          </select>
          <button v-if="shareScreen" :disabled="busy" @click="alone(shareScreen)">
            Share a screen instead
          </button>
          <label>Mirror the preview <input v-model="mirror" type="checkbox" /></label>
        </template>
        <template v-else>
          <button class="primary" :disabled="busy || !!writer" @click="alone(() => start(microphone))">
            Start the camera
          </button>
          <label>With the microphone <input v-model="microphone" type="checkbox" /></label>
          <p>Or try the effects on this drawing, or on a portrait of yours:</p>
          <input type="file" accept="image/*" aria-label="Choose a portrait" @change="choosePortrait" />
        </template>
      </section>
      <EffectPanels v-model="settings" @backdrop="chooseBackdrop" />
    </div>
  </div>
</template>

<style scoped>
.loading {
  margin-left: auto;
  color: var(--vp-c-text-2);
}
</style>
