<script setup lang="ts">
import { useEventListener, useObjectUrl } from '@vueuse/core';
import { checkAsset, defineAlphaVideo, GiftPlayer } from 'framepipe/player';
import type { AlphaSide, AssetReport, GiftOptions, GiftPlayerOptions, SlotValues } from 'framepipe/player';
import { computed, onBeforeUnmount, onMounted, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { sampleUrl } from '../playground/model/samples.js';
import { avatarOf } from './paint.js';
import { useDemo } from './use-demo.js';

const GIFTS = { banner: 'Banner (merges)', hearts: 'Hearts', medal: 'Medal (interrupts)' };
const VIEWERS = ['Ada', 'Katherine Johnson', 'Grace', 'Émilie du Châtelet', 'Hedy'];
const LANES: GiftPlayerOptions['lanes'] = {
  banners: [
    [0, 0.8, 1, 0.18],
    [0, 0.66, 1, 0.18],
  ],
};
const LOG_LENGTH = 8;

interface Found {
  readonly file: File;
  readonly report: AssetReport;
  readonly options: GiftOptions;
  readonly slots: SlotValues;
}

defineAlphaVideo();
const { context, run, onFile } = useDemo();
const canvas = useTemplateRef('canvas');
const myName = ref('You');
const side = ref<AlphaSide | 'movie'>();
const queue = ref('');
const log = ref<string[]>([]);
const found = shallowRef<Found>();
const foundUrl = useObjectUrl(computed(() => found.value?.file));
const isCalm = matchMedia('(prefers-reduced-motion: reduce)').matches;
let player: GiftPlayer;
let chosen: File | undefined;

function send(kind: keyof typeof GIFTS, name: string): void {
  const options: Record<typeof kind, GiftOptions> = {
    banner: { mergeKey: name, lane: 'banners' },
    hearts: { alphaSide: 'left' },
    medal: { priority: 1, interrupt: true, align: [0.5, 0.3] },
  };
  void player.play(sampleUrl(`room/${kind}.mp4`), {
    ...options[kind],
    slots: { name, avatar: avatarOf(name) },
  });
  showQueue();
}

function burst(): void {
  send('medal', VIEWERS[0]!);
  send('hearts', '');
  for (let turn = 0; turn < 9; turn++) send('banner', VIEWERS[1 + ((turn * turn) % 4)]!);
  send('banner', VIEWERS[4]!);
  send('hearts', '');
}

const clear = (): void => player.clear();

function showQueue(): void {
  queue.value = `· ${player.playing.length} playing · ${player.waiting.length} waiting`;
}

function factsOf({ info, warnings }: AssetReport): [string, string][] {
  return [
    ['format', `${info.format}, from its ${info.layoutFrom}`],
    ['size', `${info.size.join('×')} in a ${info.frameSize.join('×')} frame`],
    ['colour', `${info.colorRect.join(', ')}, ${info.premultiplied ? 'premultiplied' : 'straight'}`],
    ['alpha', info.alphaRect.join(', ')],
    ['frames', String(info.frameCount)],
    ...info.slots.map(({ name, type }): [string, string] => [`${type} slot`, name]),
    ...warnings.map(({ message }): [string, string] => ['note', message]),
  ];
}

async function inspect(file: File): Promise<void> {
  chosen = file;
  found.value = undefined;
  const said: GiftOptions = side.value === 'movie' ? { format: 'movie' } : { alphaSide: side.value };
  const report = await checkAsset(file, { context, ...said });
  if (file !== chosen) return;
  const { layoutFrom, alphaSide, premultiplied, slots: places } = report.info;
  // What was read from its pixels need not be read again.
  const options = layoutFrom === 'pixels' ? { alphaSide, premultiplied } : said;
  const slots = Object.fromEntries(
    places.map(({ name, type }) => [name, type === 'text' ? myName.value : avatarOf(myName.value)]),
  );
  found.value = { file, report, options, slots };
  void player.play(file, { ...options, slots, priority: 2, interrupt: true });
}

onMounted(() => {
  player = new GiftPlayer(canvas.value!, { context, lanes: LANES, maxQueue: 20 });
  for (const name of ['start', 'merge'] as const)
    player.on(name, ({ video, count }) => void video?.setSlots({ count: `×${count}` }));
  player.on('settle', ({ outcome, error, count, frames, timings }, { source }) => {
    showQueue();
    if (outcome === 'merged') return;
    const name = source instanceof File ? source.name : /(\w+)\.mp4$/.exec(source as string)![1];
    const figures = `${frames} frames, loaded in ${Math.round(timings.loading * 1e3)} ms`;
    log.value = [`${name} ×${count}: ${outcome}, ${error?.message ?? figures}`, ...log.value].slice(
      0,
      LOG_LENGTH,
    );
  });
  if (!isCalm) burst();
});
onBeforeUnmount(() => player.dispose());
useEventListener('click', () => player.unlock());
watch(side, () => run(() => chosen && inspect(chosen)));
const choose = onFile(inspect);
</script>

<template>
  <div class="columns room">
    <div class="screen">
      <video :src="sampleUrl('room/live.mp4')" :autoplay="!isCalm" loop muted playsinline />
      <canvas ref="canvas" />
    </div>
    <div class="stack">
      <section class="panel">
        <h2>Send a gift</h2>
        <label>Your name <input v-model="myName" /></label>
        <div class="buttons">
          <button v-for="(label, kind) in GIFTS" :key="kind" @click="run(() => send(kind, myName))">
            {{ label }}
          </button>
          <button @click="run(burst)">A burst</button>
          <button @click="run(clear)">Clear</button>
        </div>
      </section>
      <section class="panel">
        <h2>Open a gift of your own</h2>
        <p>VAP, YYEVA, AlphaPlayer, stacked or side by side. It stays on this computer.</p>
        <input type="file" accept="video/*" aria-label="Open a transparent MP4" @change="choose" />
        <label
          >Alpha is
          <select v-model="side">
            <option :value="undefined">where the file shows</option>
            <option v-for="each in ['left', 'right', 'top', 'bottom']" :key="each">{{ each }}</option>
            <option value="movie">nowhere: it is an ordinary movie</option>
          </select></label
        >
        <div v-if="found" class="found">
          <alpha-video
            class="checks"
            :options.prop="found.options"
            :slots.prop="found.slots"
            :src="foundUrl"
            autoplay
            loop
            muted
            respect-reduced-motion
          />
          <dl class="code">
            <template v-for="([term, fact], index) in factsOf(found.report)" :key="index"
              ><dt>{{ term }}</dt>
              <dd>{{ fact }}</dd></template
            >
          </dl>
        </div>
      </section>
      <section class="panel">
        <h2>Outcomes {{ queue }}</h2>
        <p v-if="!log.length">Each gift is listed here when it ends.</p>
        <ol class="code">
          <li v-for="(line, index) in log" :key="index">{{ line }}</li>
        </ol>
      </section>
    </div>
  </div>
</template>

<style scoped>
.screen {
  position: relative;
  overflow: hidden;
  /* On a phone, the buttons under it stay in view. */
  width: min(100%, 30vh);
  margin: 0 auto;
  aspect-ratio: 9 / 16;
  border-radius: 1rem;
  background: #000;
}
.screen > * {
  position: absolute;
  width: 100%;
  height: 100%;
  background: none;
}
.found {
  display: grid;
  gap: 1rem;
}
alpha-video {
  width: 100%;
  height: 12rem;
  border-radius: 0.5rem;
}
dl {
  display: grid;
  grid-template-columns: max-content minmax(0, 1fr);
  gap: 0 1rem;
  align-content: start;
}
dl,
dd {
  margin: 0;
}
dt {
  color: var(--vp-c-text-2);
}
@media (width >= 52rem) {
  .columns.room {
    grid-template-columns: 22.5rem minmax(0, 1fr);
  }
  .screen {
    width: 100%;
  }
  .found {
    grid-template-columns: 12rem minmax(0, 1fr);
  }
}
</style>
