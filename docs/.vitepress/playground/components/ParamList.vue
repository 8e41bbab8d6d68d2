<script setup lang="ts">
import type { Keyframe, ParamSpecs } from 'framepipe';
import { Diamond } from 'lucide-vue-next';
import { attempt } from '../../theme/notices.js';
import { adjust, setKeys, withKeyHere } from '../model/animate.js';
import { indexAt } from '../model/keys.js';
import { without } from '../model/lists.js';
import { rereadOn } from '../model/reread.js';
import { keysOf, type Adjustable, type Settings } from '../model/settings.js';
import { transport } from '../model/transport.js';
import { inWords } from '../model/words.js';
import { bench } from '../model/workbench.js';
import KeyframeList from './KeyframeList.vue';
import ParamControl from './ParamControl.vue';

const props = defineProps<{
  owner: Adjustable;
  specs: ParamSpecs;
  hints?: ReadonlyMap<string, string>;
  /** Whether `owner` takes keyframes. */
  animates?: boolean;
}>();

const ANIMATABLE = ['number', 'integer', 'point', 'color', 'rect', 'vector'];

const rows = rereadOn([bench.revision, transport.playhead], () =>
  Object.entries(props.specs).map(([name, spec]) => {
    const [value, keys] = [(props.owner.params as Settings)[name], keysOf(props.owner, name)];
    const canAnimate = props.animates && ANIMATABLE.includes(spec.type) && value !== undefined;
    return { name, spec, value, keys, canAnimate, here: indexAt(keys, transport.time, transport.step) };
  }),
);

/** Optional rects, such as a packed frame's two, come and go together. */
function withPartners(name: string, value: unknown): Settings {
  const rects = rows.value.filter(({ spec }) => spec.type === 'rect' && !spec.default);
  const own = rects.find((rect) => rect.name === name);
  const names = own && !(value && own.value) ? rects.map((rect) => rect.name) : [name];
  return Object.fromEntries(names.map((each) => [each, value]));
}

const set = (name: string, value: unknown): unknown =>
  attempt(() => adjust(props.owner, withPartners(name, value)));

/** It ends keyframes too. A table is an asset, which may have to be closed. */
function reset(name: string): void {
  const { type, default: value } = props.specs[name]!;
  const changes = withPartners(name, type === 'custom' ? undefined : value);
  void attempt(() => bench.edit(() => props.owner.set(changes as never)));
}

const replaceKeys = (name: string, keys: readonly Keyframe[]): unknown =>
  attempt(() => setKeys(props.owner, name, keys));

function toggleKey(name: string): void {
  const [value, keys] = [(props.owner.params as Settings)[name], keysOf(props.owner, name)];
  const here = indexAt(keys, transport.time, transport.step);
  replaceKeys(name, here < 0 ? withKeyHere(keys, value) : without(keys, here));
}
</script>

<template>
  <ParamControl
    v-for="{ name, spec, value, keys, canAnimate, here } in rows"
    :key="name"
    :name
    :spec
    :value
    :hint="hints?.get(name)"
    @set="set(name, $event)"
    @reset="reset(name)"
  >
    <template v-if="canAnimate" #button>
      <button
        class="quiet key"
        :class="{ keyed: keys.length }"
        :aria-label="`Keyframe: ${inWords(name)}`"
        :aria-pressed="here >= 0"
        :title="here < 0 ? 'Add a keyframe at the playhead' : 'Remove this keyframe'"
        @click="toggleKey(name)"
      >
        <Diamond />
      </button>
    </template>
    <KeyframeList v-if="keys.length" :label="inWords(name)" :keys :here @set="replaceKeys(name, $event)" />
  </ParamControl>
</template>

<style scoped>
.key {
  height: 22px;
}
.key .lucide {
  width: 12px;
}
.keyed {
  color: var(--vp-c-brand-1);
}
[aria-pressed='true'] .lucide {
  fill: currentColor;
}
</style>
