<script setup lang="ts">
import { X } from 'lucide-vue-next';
import { onBeforeUnmount, onMounted, useTemplateRef } from 'vue';

defineProps<{ title: string; failure?: string }>();
const emit = defineEmits<{ submit: []; close: [] }>();
const dialog = useTemplateRef('dialog');
onMounted(() => dialog.value!.showModal());
// Closing gives the focus back to where it was.
onBeforeUnmount(() => dialog.value!.close());
</script>

<template>
  <dialog ref="dialog" :aria-label="title" @cancel.prevent="emit('close')">
    <form class="stack" @submit.prevent="emit('submit')">
      <h2>{{ title }}</h2>
      <slot />
      <p v-if="failure" role="alert" class="failure">{{ failure }}</p>
      <button type="button" class="quiet close" aria-label="Close" @click="emit('close')"><X /></button>
    </form>
  </dialog>
</template>

<style scoped>
dialog {
  width: fit-content;
  min-width: min(26rem, 100vw - 24px);
  max-width: min(50rem, 100vw - 24px);
  padding: 20px;
  border: 1px solid var(--vp-c-divider);
  border-radius: 14px;
  color: inherit;
  background: var(--fp-panel);
  box-shadow: var(--vp-shadow-5);
  font-size: 14px;
}
dialog::backdrop {
  background: #0009;
}
form {
  gap: 12px;
}
h2 {
  color: inherit;
  font-size: 17px;
  letter-spacing: 0;
  text-transform: none;
}
.failure {
  color: var(--vp-c-danger-1);
}
.close {
  position: absolute;
  top: 16px;
  right: 14px;
}
form :deep(label > :is(select, input:not([type='checkbox']))) {
  width: 58%;
}
form :deep(p) {
  width: 0;
  min-width: 100%;
  overflow-wrap: anywhere;
}
form :deep(.buttons) {
  justify-content: end;
}
form :deep(pre) {
  overflow: auto;
  max-height: 55vh;
  margin: 0;
  padding: 12px;
  border-radius: 8px;
  background: var(--vp-c-bg-alt);
}
</style>
