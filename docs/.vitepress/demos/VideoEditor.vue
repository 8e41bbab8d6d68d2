<script setup lang="ts">
import { useEventListener } from '@vueuse/core';
import { MovieWriter, unlockAudio } from 'framepipe';
import { FolderOpen, Pause, Play, Redo2, Scissors, Trash2, Type, Undo2 } from 'lucide-vue-next';
import { computed, ref, shallowReactive, shallowRef, useTemplateRef, watch } from 'vue';
import { sampleUrl } from '../playground/model/samples.js';
import { download, takeFiles, useFileDrop } from '../theme/files.js';
import NodeCanvas from '../theme/NodeCanvas.vue';
import { showError } from '../theme/notices.js';
import ClipPanel from './editor/ClipPanel.vue';
import { Edit } from './editor/edit.js';
import { canSplit, changed, newItem, split, type Item } from './editor/project.js';
import TrackList from './editor/TrackList.vue';
import { useHistory } from './editor/use-history.js';
import { plucked } from './studio-sounds.js';
import { useDemo } from './use-demo.js';

const TITLE = { kind: 'title', duration: Infinity } as const;
const FADES = { fadeIn: 0.4, fadeOut: 0.4 };
const music = plucked([3, 7, 10, 15, 10, 7, 5, 8, 12, 17, 12, 8, 7, 10, 14, 19, 15, 10, 7, 3], 0.37);

const { context, run } = useDemo();
const edit = new Edit(context);
const { timeline } = edit;
const { project, preview, commit, canTravel, travel } = useHistory([
  newItem('Lake', { kind: 'movie', input: sampleUrl('lake.mp4'), duration: 6 }, { to: 4 }),
  newItem(
    'Balloons',
    { kind: 'movie', input: sampleUrl('balloons.mp4'), duration: 4 },
    { transition: 'fade' },
  ),
  newItem('A day out', TITLE, { at: 0.3, to: 2.7, ...FADES }),
  newItem('Music', { kind: 'sound', input: music, duration: music.duration }, FADES),
]);
const selectedId = ref(project.value[1]!.id);
const selected = computed(() => project.value.find(({ id }) => id === selectedId.value));
const picker = useTemplateRef('picker');
const transport = shallowReactive({ time: 0, duration: 0, paused: true });
const exporting = shallowRef<AbortController>();
const progress = ref(0);

function refresh(): void {
  const { time, duration, paused } = timeline;
  Object.assign(transport, { time, duration, paused });
}

/** Shows the transport's state as an action starts, and again when it is done. */
function control(action: () => unknown): void {
  run(() => Promise.resolve(action()).finally(refresh));
  refresh();
}

const togglePlay = (): void =>
  control(() => (timeline.paused ? Promise.all([unlockAudio(), timeline.play()]) : timeline.pause()));
const seek = (time: number): void => control(() => timeline.seek(Math.min(time, timeline.duration)));
const remove = (): void => commit(project.value.filter((item) => item !== selected.value));

function add(item: Item): void {
  commit([...project.value, item]);
  selectedId.value = item.id;
}

/** A file that cannot be read does not stop the others. */
async function addFiles(files: File[]): Promise<void> {
  const failures: string[] = [];
  for (const file of files)
    await edit.mediaOf(file).then(
      (media) => add(newItem(file.name, media, { at: timeline.time })),
      (error: Error) => failures.push(`${file.name}: ${error.message}`),
    );
  if (failures.length) throw new Error(failures.join(' '));
}

async function save(): Promise<void> {
  const { signal } = (exporting.value = new AbortController());
  const { time } = timeline;
  const writer = timeline.pipe(new MovieWriter());
  progress.value = 0;
  try {
    await edit.show(project.value);
    download(
      await writer.transcode(timeline, { signal, onProgress: (done) => (progress.value = done) }),
      'edit.mp4',
    );
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    writer.dispose();
    exporting.value = undefined;
    await timeline.seek(time);
  }
}

timeline.on('frame', refresh).on('ended', refresh).on('error', refresh).on('error', showError);
watch(project, (next) =>
  edit.show(next).then(refresh, (error: unknown) => context.disposed || showError(error)),
);
control(() => edit.show(project.value).then(() => timeline.seek(1.5)));
useFileDrop((files) => exporting.value ?? run(() => addFiles(files)));

useEventListener('keydown', (event) => {
  const target = event.target as Element;
  if (exporting.value || target.closest('input:not([type=range]), select')) return;
  const isInTracks = !!target.closest('.tracks');
  if ((event.ctrlKey || event.metaKey) && /^[zy]$/i.test(event.key))
    travel(event.shiftKey || event.key === 'y' ? 1 : -1);
  else if (event.key === ' ' && (isInTracks || target === document.body)) togglePlay();
  else if (['Delete', 'Backspace'].includes(event.key) && isInTracks) remove();
  else return;
  event.preventDefault();
});
</script>

<template>
  <div class="stack editor">
    <div class="columns">
      <NodeCanvas :node="timeline" />
      <div class="stack">
        <ClipPanel
          v-if="selected"
          :item="selected"
          :inert="!!exporting"
          @preview="preview(changed(project, selected, $event))"
          @commit="commit()"
        />
        <section class="panel">
          <h2>Export</h2>
          <p>
            {{ timeline.params.width }}×{{ timeline.params.height }} at {{ timeline.frameRate }} fps, with its
            sound.
          </p>
          <button class="primary" :disabled="!!exporting || !project.length" @click="control(save)">
            Export MP4
          </button>
          <div v-if="exporting" class="row">
            <progress :value="progress" aria-label="Export" style="flex: 1" />
            <button @click="exporting.abort()">Cancel</button>
          </div>
        </section>
      </div>
    </div>
    <section class="panel timeline" :inert="!!exporting">
      <div class="buttons">
        <button
          :aria-label="transport.paused ? 'Play' : 'Pause'"
          :disabled="!project.length"
          @click="togglePlay"
        >
          <component :is="transport.paused ? Play : Pause" />
        </button>
        <span class="code clock"
          >{{ transport.time.toFixed(2) }} / {{ transport.duration.toFixed(2) }} s</span
        >
        <button :disabled="!canTravel(-1)" aria-label="Undo" @click="travel(-1)"><Undo2 /></button>
        <button :disabled="!canTravel(1)" aria-label="Redo" @click="travel(1)"><Redo2 /></button>
        <button @click="picker!.click()"><FolderOpen />Add files</button>
        <button @click="add(newItem('Title', TITLE, { at: transport.time, ...FADES }))">
          <Type />Add a title
        </button>
        <button
          :disabled="!selected || !canSplit(selected, transport.time)"
          @click="commit(split(project, selected!, transport.time))"
        >
          <Scissors />Split
        </button>
        <button :disabled="!selected" @click="remove"><Trash2 />Remove</button>
        <input ref="picker" type="file" multiple hidden @change="run(() => addFiles(takeFiles($event)))" />
      </div>
      <TrackList
        :edit
        :project
        :selected
        :time="transport.time"
        @select="selectedId = $event.id"
        @preview="preview"
        @commit="commit"
        @seek="seek"
      />
    </section>
  </div>
</template>

<style scoped>
/* The tracks stay in view below the picture. */
.columns > canvas {
  max-height: max(100vh - 440px, 200px);
  background: var(--fp-stage);
}
.clock {
  margin-right: auto;
}
/* In one column, they come between the picture and the panels. */
@media (width < 52rem) {
  .editor .columns {
    display: contents;
  }
  .columns > .stack {
    order: 1;
  }
}
</style>
