<script setup lang="ts">
import { useEventListener } from '@vueuse/core';
import { CodeXml, Download, FilePlus2, FolderOpen, Link, Redo2, Undo2 } from 'lucide-vue-next';
import { nextTick, onBeforeUnmount, onMounted, provide, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { takeFiles, useFileDrop } from '../../theme/files.js';
import { attempt } from '../../theme/notices.js';
import { arrive } from '../model/arrive.js';
import { watchContext } from '../model/context.js';
import { CHOOSE_FILES, useFiles, type FileUse } from '../model/files.js';
import { writeLink } from '../model/link.js';
import { useQuestion } from '../model/question.js';
import { BLANK, type RawLayout, type Sketch } from '../model/sketch.js';
import { toTypeScript } from '../model/typescript.js';
import { glslOf } from '../model/nodes.js';
import { bench } from '../model/workbench.js';
import CopyDialog from './CopyDialog.vue';
import ExportDialog from './ExportDialog.vue';
import FilterGallery from './FilterGallery.vue';
import GraphEditor from './GraphEditor.vue';
import LinkDialog from './LinkDialog.vue';
import NodePanel from './NodePanel.vue';
import PassInspector from './PassInspector.vue';
import PreviewStage from './PreviewStage.vue';
import RawDialog from './RawDialog.vue';

const TABS = ['Filters', 'Adjust', 'Graph', 'Inspector'] as const;
const { selected, shown, history } = bench;
const tab = ref<(typeof TABS)[number]>('Filters');
const isExporting = ref(false);
const copy = shallowRef<InstanceType<typeof CopyDialog>['$props']>();
const [rawQuestion, askLayout] = useQuestion<{ file: File; guess: Partial<RawLayout> }, RawLayout>();
const [linkQuestion, askConsent] = useQuestion<{ sketch: Sketch }, Sketch>();
const picker = useTemplateRef('picker');
const gallery = useTemplateRef('gallery');
const panel = useTemplateRef('panel');
let pickerUse: FileUse = {};

const take = (files: File[], use: FileUse): unknown => attempt(() => useFiles(files, use, askLayout));

function chooseFiles(use: FileUse = {}): void {
  pickerUse = use;
  picker.value!.click();
}

const isOverGraph = (target: Element): boolean => !!target.closest('.graph');
const isBusy = (): boolean => !shown.value || !!document.querySelector('dialog[open]');
const heldOver = useFileDrop((files, target) => isBusy() || take(files, { loose: isOverGraph(target) }));
provide(CHOOSE_FILES, chooseFiles);

function showCode(): void {
  const note =
    'A module for any bundler. It adds a canvas to the page, and fetches its files from beside that.';
  const { text, samples } = toTypeScript(history.at(0)!, (name) => bench.assetNamed(name));
  copy.value = { title: 'The graph as TypeScript', text, note, files: samples };
}

async function showLink(): Promise<void> {
  const text = location.origin + location.pathname + (await writeLink(history.at(0)!));
  const note =
    'The link holds the graph, its GLSL and the names of your files, but no file and no stream’s URL.';
  copy.value = { title: 'A link to this graph', text, note, wraps: true };
}

const travel = (offset: number): unknown => attempt(() => bench.travel(offset));

/** On a narrow screen the controls are in another tab, which is opened only if `insist`. */
async function goToControls(insist: boolean): Promise<void> {
  if (insist) tab.value = 'Adjust';
  await nextTick();
  panel.value?.focus();
}

async function goToSearch(): Promise<void> {
  if (isBusy()) return;
  tab.value = 'Filters';
  await nextTick();
  gallery.value!.focus();
}

useEventListener('keydown', (event) => {
  const isTyping = (event.target as Element).closest('.cm-editor, [type=search]:not(:placeholder-shown)');
  if (!(event.ctrlKey || event.metaKey) || !/^[zy]$/i.test(event.key) || isTyping || isBusy()) return;
  event.preventDefault();
  travel(event.shiftKey || event.key === 'y' ? 1 : -1);
});
useEventListener(['pointerup', 'focusout'], () => history.endGesture());

function onArrival(): void {
  void attempt(() => {
    watchContext();
    return arrive((sketch) => askConsent({ sketch }));
  });
}
useEventListener('hashchange', onArrival);
onMounted(onArrival);
onBeforeUnmount(() => bench.close());
watch(
  () => glslOf(selected.value) !== undefined,
  (isCustom) => isCustom && (tab.value = 'Adjust'),
);
</script>

<template>
  <div class="tool playground" :class="{ coding: glslOf(selected) !== undefined }" :data-tab="tab">
    <header>
      <h1><span>A filter graph on WebGL2</span> that fuses chains into single draws</h1>
      <div class="buttons">
        <button :disabled="!history.at(-1)" aria-label="Undo" title="Undo" @click="travel(-1)">
          <Undo2 />
        </button>
        <button :disabled="!history.at(1)" aria-label="Redo" title="Redo" @click="travel(1)">
          <Redo2 />
        </button>
        <button
          :disabled="!shown"
          title="Start again from one picture"
          @click="attempt(() => bench.load(BLANK))"
        >
          <FilePlus2 /><span>New</span>
        </button>
        <button
          :disabled="!shown"
          title="A picture, movie, gift, LUT or raw YUV. Or drop one."
          @click="chooseFiles()"
        >
          <FolderOpen /><span>Open</span>
        </button>
        <button :disabled="!shown" @click="attempt(showCode)"><CodeXml /><span>Code</span></button>
        <button :disabled="!shown" @click="attempt(showLink)"><Link /><span>Share</span></button>
        <button :disabled="!shown" class="primary" @click="isExporting = true">
          <Download /><span>Export</span>
        </button>
        <input ref="picker" type="file" multiple hidden @change="take(takeFiles($event), pickerUse)" />
      </div>
    </header>

    <template v-if="shown">
      <PreviewStage />
      <nav class="tabs" aria-label="Panels">
        <button v-for="name in TABS" :key="name" :aria-pressed="tab === name" @click="tab = name">
          {{ name }}
        </button>
      </nav>
      <FilterGallery ref="gallery" @added="goToControls" />
      <GraphEditor @added="goToControls(true)" />
      <div class="side stack">
        <NodePanel
          v-if="selected"
          ref="panel"
          :key="bench.idOf(selected)"
          class="adjust"
          :node="selected"
          @keydown.esc="goToSearch"
        />
        <PassInspector class="inspector" />
      </div>
    </template>

    <div v-if="heldOver" class="drop-hint">
      <b>{{ isOverGraph(heldOver) ? 'Drop to add a loose source' : 'Drop to use it in the picture' }}</b>
    </div>
    <ExportDialog v-if="isExporting" @close="isExporting = false" />
    <CopyDialog v-if="copy" v-bind="copy" @close="copy = undefined" />
    <RawDialog v-if="rawQuestion" v-bind="rawQuestion" />
    <LinkDialog v-if="linkQuestion" v-bind="linkQuestion" />
  </div>
</template>

<style>
.playground .pass-badge {
  padding: 0 5px;
  border-radius: 8px;
  color: #000;
  font-size: 10px;
  font-weight: 700;
  line-height: 16px;
  white-space: nowrap;
}
/* It would cover the picture, which stays in view as a narrow page scrolls. */
.playground-page .VPLocalNav {
  display: none;
}
/* A finger needs more than a mouse does. */
@media (pointer: coarse), (width < 600px) {
  .playground :is(button:not(.knot), select, input:not([type='checkbox']), summary, label) {
    min-height: 44px;
  }
  .playground button:not(.knot) {
    min-width: 44px;
  }
  .playground summary {
    padding: 12px 0;
  }
  .playground [type='checkbox']:not([role='switch']) {
    width: 24px;
    height: 24px;
  }
}
</style>

<style scoped>
.playground {
  display: grid;
  grid-template:
    'header header header' auto
    'gallery stage side' minmax(0, 1.8fr)
    'gallery graph side' minmax(0, 1fr)
    / clamp(274px, 20vw, 410px) minmax(0, 1fr) var(--side, clamp(290px, 22vw, 380px));
  gap: 10px;
  height: max(100dvh - var(--vp-nav-height), 560px);
  padding: 10px 12px 12px;
  border-top: 1px solid var(--vp-c-divider);
  background: var(--vp-c-bg-alt);
}
.coding {
  --side: clamp(380px, 33vw, 560px);
}
header {
  display: flex;
  grid-area: header;
  flex-wrap: wrap;
  gap: 8px 16px;
  align-items: center;
  justify-content: space-between;
}
header button:not(.primary) {
  background: var(--fp-panel);
}
h1 {
  padding-left: 4px;
  font-size: clamp(16px, 1.5vw, 20px);
  font-weight: 650;
  letter-spacing: -0.02em;
  line-height: 1.3;
}
h1 span {
  color: transparent;
  background: var(--fp-gradient) text;
}
.stage {
  grid-area: stage;
}
.gallery {
  grid-area: gallery;
}
.graph {
  grid-area: graph;
}
.side {
  grid-area: side;
  grid-template-rows: fit-content(68%) minmax(0, 1fr);
}
.side > .panel {
  overflow-y: auto;
  grid-auto-rows: max-content;
  scrollbar-width: thin;
}
.tabs {
  display: none;
}
.drop-hint {
  position: fixed;
  z-index: 90;
  inset: 8px;
  display: grid;
  place-items: center;
  border: 3px dashed var(--vp-c-brand-1);
  border-radius: 16px;
  background: var(--vp-c-brand-soft);
  pointer-events: none;
}
.drop-hint b {
  padding: 12px 20px;
  border-radius: 12px;
  background: var(--vp-c-bg-elv);
  font-size: 18px;
}

/* The picture stays in view, above one panel at a time. */
@media (width < 1000px) {
  .playground {
    grid-template:
      'header' auto
      'stage' min(56vw + 32px, 42vh)
      'tabs' auto
      'panel' minmax(0, 1fr)
      / minmax(0, 1fr);
    gap: 8px;
    height: max(100dvh - var(--vp-nav-height), 620px);
    padding: 8px;
  }
  /* These scroll with the page, under the picture, since a curve or a few sliders are taller than what is left. */
  .playground:is([data-tab='Adjust'], [data-tab='Inspector']) {
    height: auto;
    min-height: calc(100dvh - var(--vp-nav-height));
  }
  .stage {
    position: sticky;
    z-index: 1;
    top: 0;
  }
  .side :deep(*) {
    scroll-margin-top: 46vh;
  }
  .tabs {
    display: flex;
    grid-area: tabs;
    gap: 6px;
  }
  .tabs button {
    flex: 1;
    height: 34px;
  }
  .gallery,
  .graph,
  .side {
    grid-area: panel;
  }
  .side {
    grid-template-rows: minmax(0, 1fr);
  }
  .playground:not([data-tab='Filters']) .gallery,
  .playground:not([data-tab='Adjust']) .adjust,
  .playground:not([data-tab='Inspector']) .inspector,
  .playground:is([data-tab='Filters'], [data-tab='Graph']) .side {
    display: none;
  }
  /* The editor needs a size even while it is not on show. */
  .playground:not([data-tab='Graph']) .graph {
    position: fixed;
    top: -200vh;
    width: calc(100% - 16px);
    height: 40vh;
    visibility: hidden;
  }
}
@media (width < 600px) {
  header .buttons {
    flex: 1 0 100%;
    gap: 4px;
  }
  header button {
    flex: 1;
    flex-direction: column;
    gap: 0;
    padding: 0;
    font-size: 11px;
  }
}
</style>
