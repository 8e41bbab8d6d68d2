<script setup lang="ts">
import { Check, Copy } from 'lucide-vue-next';
import { ref, useTemplateRef } from 'vue';
import ModalForm from './ModalForm.vue';

const { text } = defineProps<{ title: string; text: string; note: string; wraps?: boolean }>();
const box = useTemplateRef('box');
const outcome = ref<'copied' | 'refused'>();

async function copy(): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    outcome.value = 'copied';
  } catch {
    getSelection()?.selectAllChildren(box.value!);
    outcome.value = 'refused';
  }
}
</script>

<template>
  <ModalForm :title @submit="copy">
    <pre ref="box" class="code" :class="{ wraps }" tabindex="0">{{ text }}</pre>
    <p>
      {{
        outcome === 'refused'
          ? 'The browser refused the clipboard. The text is selected for you to copy.'
          : note
      }}
    </p>
    <div class="buttons">
      <button class="primary" autofocus>
        <component :is="outcome === 'copied' ? Check : Copy" />{{ outcome === 'copied' ? 'Copied' : 'Copy' }}
      </button>
    </div>
  </ModalForm>
</template>

<style scoped>
.wraps {
  max-width: 34rem;
  white-space: pre-wrap;
  word-break: break-all;
}
</style>
