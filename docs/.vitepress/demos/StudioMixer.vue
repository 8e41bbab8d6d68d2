<script setup lang="ts">
import { useRafFn } from '@vueuse/core';
import { Mixer, Sound, StreamSink, unlockAudio } from 'framepipe';
import type { Channel, ChannelOptions, MixerInput, Scene, Transition } from 'framepipe';
import { onScopeDispose, reactive, ref, shallowRef } from 'vue';
import { broadcast } from '../../../examples/whip.js';
import { plucked } from './studio-sounds.js';
import type { Demo } from './use-demo.js';

/** The meters' range, and how fast they fall, in decibels and decibels a millisecond. */
const [FLOOR, FALL] = [-60, 0.04];

interface Strip {
  readonly name: string;
  readonly channel: Channel;
  settings: { volume: number; muted: boolean; monitor: boolean };
  meter: { peak: number; rms: number };
}

const { demo, program, scenes } = defineProps<{
  demo: Demo;
  program: Transition;
  scenes: Record<string, Scene>;
}>();
const { context, run } = demo;
const mixer = new Mixer({ context });
const strips = reactive<Strip[]>([]) as Strip[];
const master = reactive({ peak: FLOOR, rms: FLOOR });
const [hasMusic, microphone] = [ref(false), shallowRef<MediaStream>()];

function add(name: string, source: MixerInput, options: ChannelOptions = {}): void {
  const channel = mixer.add(source, options);
  const settings = { volume: 1, muted: false, monitor: channel.params.monitor };
  strips.push({ name, channel, settings, meter: { peak: FLOOR, rms: FLOOR } });
}

async function playMusic(): Promise<void> {
  unlockAudio();
  hasMusic.value = true;
  const tunes = { Live: plucked([0, 7, 12, 16, 12, 7, 5, 9], 0.3), Break: plucked([-5, 2, 7, 10], 0.7) };
  for (const [name, tune] of Object.entries(tunes)) {
    const sound = await Sound.open(tune, { context });
    add(`Music of “${name}”`, sound, { transition: program, scene: scenes[name] });
    sound.loop = true;
    await sound.play();
  }
}

async function addMicrophone(): Promise<void> {
  microphone.value = await navigator.mediaDevices.getUserMedia({ audio: true });
  if (context.disposed) stopMicrophone();
  else add('Microphone', microphone.value);
}

const stopMicrophone = (): void => microphone.value?.getTracks().forEach((track) => track.stop());

useRafFn(({ delta }) => {
  const meters = [{ meter: master, channel: mixer }, ...strips];
  for (const { meter, channel } of meters) {
    const { level } = channel;
    for (const kind of ['peak', 'rms'] as const)
      meter[kind] = Math.max(FLOOR, 20 * Math.log10(level[kind]), meter[kind] - FALL * delta);
  }
});

const [url, token, isConnecting] = [ref(''), ref(''), ref(false)];
const endBroadcast = shallowRef<() => Promise<void>>();

async function goLive(): Promise<void> {
  unlockAudio();
  isConnecting.value = true;
  const sink = program.pipe(new StreamSink({ frameRate: 30 }));
  try {
    const end = await broadcast(url.value, [sink.track, mixer.audioTrack], token.value);
    endBroadcast.value = () => {
      endBroadcast.value = undefined;
      return end().finally(() => sink.dispose());
    };
    if (context.disposed) await endBroadcast.value();
  } catch (error) {
    sink.dispose();
    throw error;
  } finally {
    isConnecting.value = false;
  }
}

onScopeDispose(() => {
  stopMicrophone();
  run(() => endBroadcast.value?.());
});
</script>

<template>
  <section class="panel">
    <h2>Mixer</h2>
    <div
      v-for="{ name, channel, settings, meter } in strips"
      :key="name"
      class="strip"
      role="group"
      :aria-label="name"
      @change="channel.set(settings)"
      @input="channel.set(settings)"
    >
      <span>{{ name }}</span>
      <div class="meters">
        <meter
          v-for="(value, kind) in meter"
          :key="kind"
          :aria-label="kind"
          :value
          :min="FLOOR"
          max="0"
          low="-12"
          high="-3"
          optimum="-30"
        />
      </div>
      <input v-model.number="settings.volume" aria-label="Volume" type="range" max="2" step="0.01" />
      <label><input v-model="settings.muted" type="checkbox" /> Mute</label>
      <label><input v-model="settings.monitor" type="checkbox" /> Listen</label>
    </div>
    <div class="strip" role="group" aria-label="Mix">
      <strong>Mix</strong>
      <div class="meters">
        <meter
          v-for="(value, kind) in master"
          :key="kind"
          :aria-label="kind"
          :value
          :min="FLOOR"
          max="0"
          low="-12"
          high="-3"
          optimum="-30"
        />
      </div>
    </div>
    <div class="row">
      <button :disabled="hasMusic" @click="run(playMusic)">Play music</button>
      <button :disabled="!!microphone" @click="run(addMicrophone)">Add a microphone</button>
    </div>
    <h2>Broadcast</h2>
    <form class="row" @submit.prevent="run(endBroadcast ?? goLive)">
      <input
        v-model="url"
        aria-label="WHIP address"
        placeholder="WHIP address"
        type="url"
        required
        style="flex: 2"
      />
      <input
        v-model="token"
        aria-label="Token"
        placeholder="Token, if any"
        type="password"
        autocomplete="off"
        style="flex: 1"
      />
      <button class="primary" :disabled="isConnecting">
        {{ endBroadcast ? 'End the broadcast' : 'Go live' }}
      </button>
    </form>
  </section>
</template>

<style scoped>
.strip {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 12px;
  align-items: center;
}
.strip > :first-child {
  width: 9em;
}
.strip label {
  display: flex;
  gap: 4px;
}
.meters {
  display: grid;
  flex: 1 1 8em;
}
meter {
  width: 100%;
  height: 12px;
}
</style>
