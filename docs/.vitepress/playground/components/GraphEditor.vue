<script setup lang="ts">
import { Background } from '@vue-flow/background';
import {
  ConnectionMode,
  Handle,
  Position,
  useVueFlow,
  VueFlow,
  type Connection,
  type Edge,
  type Node,
} from '@vue-flow/core';
import '@vue-flow/core/dist/style.css';
import { watchDebounced } from '@vueuse/core';
import type { GraphNode } from 'framepipe';
import { Braces, Layers, Monitor, Scan, Type } from 'lucide-vue-next';
import { computed, nextTick } from 'vue';
import { attempt } from '../../theme/notices.js';
import { arrange } from '../model/arrange.js';
import { addScene, addText, connect, move, remove, show, tidy } from '../model/edits.js';
import { addShader } from '../model/shader-edits.js';
import { colorOfPass, passesOf } from '../model/passes.js';
import { feedsOf } from '../model/nodes.js';
import { addSource } from '../model/source-edits.js';
import { bench } from '../model/workbench.js';
import NodeCard from './NodeCard.vue';
import SourceMenu from './SourceMenu.vue';

const emit = defineEmits<{ added: [] }>();

const OUTPUT = 'output';
const LEGIBLE_ZOOM = 0.45;
const flow = useVueFlow();
const cardOf = (id: string): GraphNode | undefined =>
  bench.cards.value.find((card) => bench.idOf(card) === id);

const edges = computed<Edge[]>(() => {
  const wire = (feed: GraphNode, target: string, input: number): Edge => ({
    id: `${bench.idOf(feed)} ${target} ${input}`,
    source: bench.idOf(feed),
    sourceHandle: 'out',
    target,
    targetHandle: String(input),
    ariaLabel: `Wire from ${bench.titleOf(feed)}`,
    // Vue Flow spells it tabIndex, which SVG ignores.
    domAttributes: { tabindex: 0 },
    style: () => (passesOf(feed).length ? { stroke: colorOfPass(passesOf(feed).at(-1)!) } : {}),
  });
  const wires = bench.cards.value.flatMap((card) =>
    feedsOf(card).flatMap((feed, input) => (feed ? wire(feed, bench.idOf(card), input) : [])),
  );
  return bench.shown.value ? [...wires, wire(bench.shown.value, OUTPUT, 0)] : [];
});

const nodes = computed<Node[]>(() => {
  const cards = bench.cards.value;
  const places = arrange([...cards.map((card) => bench.idOf(card)), OUTPUT], edges.value);
  const place = (id: string, [x, y] = places.get(id)!): Pick<Node, 'id' | 'position'> => ({
    id,
    position: { x, y },
  });
  return [
    ...cards.map((node) => ({
      ...place(bench.idOf(node), bench.places.get(node)),
      type: 'card',
      ariaLabel: bench.titleOf(node),
      class: () => (node === bench.selected.value ? 'chosen' : ''),
      data: { node, title: bench.titleOf(node) },
    })),
    { ...place(OUTPUT), type: 'screen', draggable: false, selectable: false, focusable: false },
  ];
});

/** Shows the whole graph or, if it would be too small to read, the selected card and its neighbours. */
async function fit(): Promise<void> {
  if (!flow.dimensions.value.width) return;
  await flow.fitView({ padding: 0.06, maxZoom: 1.15 });
  if (flow.viewport.value.zoom >= LEGIBLE_ZOOM || !bench.selected.value) return;
  await flow.fitView({ nodes: [bench.idOf(bench.selected.value)], maxZoom: 0.7 });
}
watchDebounced(() => [nodes.value.map(({ id }) => id).join(), flow.dimensions.value], fit, { debounce: 60 });
flow.onNodesInitialized(fit);

flow.onConnect(({ source, target, targetHandle }: Connection) =>
  attempt(() =>
    target === OUTPUT
      ? show(cardOf(source)!)
      : connect(cardOf(source), cardOf(target)!, Number(targetHandle)),
  ),
);
flow.onNodeDragStop(({ node: { id, position } }) =>
  attempt(() => move(cardOf(id)!, [position.x, position.y])),
);
flow.onNodeDoubleClick(({ node }) => node.id !== OUTPUT && attempt(() => show(cardOf(node.id)!)));
flow.onNodeClick(({ node }) => (bench.selected.value = cardOf(node.id) ?? bench.shown.value));

/** Vue Flow moves the selected card by the arrows, and tells of no end to that. */
function keepPlaces(): void {
  for (const { id, position } of flow.getSelectedNodes.value)
    void attempt(() => move(cardOf(id)!, [position.x, position.y], `${id} arrows`));
}

function onKey({ key, target, currentTarget }: KeyboardEvent): void {
  const graph = currentTarget as HTMLElement;
  const id = (target as Element).closest('[data-id]')?.getAttribute('data-id') ?? '';
  const [card, wire] = [cardOf(id), edges.value.find((edge) => edge.id === id)];
  if (card && (key === 'Enter' || key === ' ')) bench.selected.value = card;
  if (card && key.startsWith('Arrow')) keepPlaces();
  if (key !== 'Delete' && key !== 'Backspace') return;
  // The focus would otherwise go with what is removed.
  if (card ?? wire) graph.focus();
  if (card) void attempt(() => remove(card));
  else if (wire && wire.target !== OUTPUT)
    void attempt(() => connect(undefined, cardOf(wire.target)!, Number(wire.targetHandle)));
}

function writeText(): void {
  addText();
  emit('added');
}

function tidyAndFit(): void {
  tidy();
  void nextTick(fit);
}
</script>

<template>
  <section class="graph" aria-label="Graph" tabindex="-1" @keydown="onKey">
    <div class="bar buttons">
      <SourceMenu label="Add a source" loose :use="(spec) => bench.editWith([spec], addSource)" />
      <button title="Put words over the picture" @click="attempt(writeText)"><Type />Text</button>
      <button title="Make the selected node a layer of a scene" @click="attempt(addScene)">
        <Layers />Scene
      </button>
      <button title="Write a filter of your own" @click="attempt(addShader)"><Braces />GLSL</button>
      <button @click="attempt(tidyAndFit)"><Scan />Tidy</button>
      <p>Drag between dots to connect. Double-click a node to show it.</p>
    </div>
    <VueFlow
      :nodes
      :edges
      :delete-key-code="null"
      :selection-key-code="null"
      :min-zoom="0.2"
      :zoom-on-double-click="false"
      :connection-radius="28"
      :connection-mode="ConnectionMode.Strict"
    >
      <Background :gap="18" pattern-color="#8885" />
      <template #node-card="{ data }"><NodeCard v-bind="data" /></template>
      <template #node-screen>
        <div class="screen"><Monitor />Output<Handle id="0" type="target" :position="Position.Left" /></div>
      </template>
    </VueFlow>
  </section>
</template>

<style scoped>
.graph {
  display: grid;
  overflow: hidden;
  grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  border: 1px solid var(--vp-c-divider);
  border-radius: 12px;
  background: var(--fp-panel);
  container-type: inline-size;
}
.bar {
  padding: 6px 12px 6px 6px;
  border-bottom: 1px solid var(--vp-c-divider);
}
.bar > p {
  margin-left: auto;
  font-size: 12px;
}
@container (width < 440px) {
  .bar {
    gap: 4px;
    padding-right: 6px;
  }
  .bar > :deep(button) {
    flex: auto;
  }
  .bar > :deep(button .lucide) {
    display: none;
  }
}
@container (width < 860px) {
  .bar > p {
    display: none;
  }
}
.screen {
  position: relative;
  display: flex;
  gap: 6px;
  align-items: center;
  margin: 34px 0;
  padding: 0 14px;
  border-radius: 18px;
  color: #fff;
  background: var(--vp-c-brand-3);
  font-weight: 600;
  line-height: 36px;
}
:deep(.vue-flow__node) {
  border-radius: 10px;
}
:deep(.chosen .card) {
  border-color: var(--vp-c-brand-1);
  box-shadow: 0 0 0 2px var(--vp-c-brand-1);
}
:deep(.vue-flow__handle) {
  width: 12px;
  height: 12px;
  border: 2px solid var(--vp-c-text-2);
  border-radius: 50%;
  background: var(--fp-panel);
}
:deep(.vue-flow__handle:hover) {
  border-color: var(--vp-c-brand-1);
}
/* A finger needs more than the dot. */
:deep(.vue-flow__handle)::after {
  content: '';
  position: absolute;
  inset: -10px;
}
:deep(.vue-flow__edge-path),
:deep(.vue-flow__connection-path) {
  stroke: var(--vp-c-text-3);
  stroke-width: 2.5;
}
:deep(.vue-flow__edge:focus .vue-flow__edge-path) {
  stroke: var(--vp-c-brand-1) !important;
  stroke-width: 4;
}
</style>
