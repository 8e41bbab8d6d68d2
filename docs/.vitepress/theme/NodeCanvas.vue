<script setup lang="ts">
import { Display, type DisplayOptions, type GraphNode } from 'framepipe';
import { onBeforeUnmount, shallowRef, useTemplateRef, watchEffect } from 'vue';

const { node = undefined, options = {} } = defineProps<{ node?: GraphNode; options?: DisplayOptions }>();
const emit = defineEmits<{ frame: [] }>();
const canvas = useTemplateRef('canvas');
const display = shallowRef<Display>();

watchEffect(
  () => {
    display.value ??= new Display(canvas.value!).on('frame', () => emit('frame'));
    display.value.set(options);
    if (node && !node.disposed) node.pipe(display.value);
    else display.value.clear();
  },
  { flush: 'post' },
);
onBeforeUnmount(() => display.value?.dispose());
defineExpose({ display });
</script>

<template>
  <canvas ref="canvas" />
</template>
