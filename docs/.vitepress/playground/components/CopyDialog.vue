<script setup lang="ts">
import { Check, Copy } from 'lucide-vue-next';
import { ref, useTemplateRef } from 'vue';
import ModalForm from './ModalForm.vue';

const { text, files = undefined } = defineProps<{
  title: string;
  text: string;
  note: string;
  wraps?: boolean;
  /** Files to save with the text: each one's URL, by its name. */
  files?: ReadonlyMap<string, string>;
}>();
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
    <p v-if="files?.size" class="files">
      Save beside your page:
      <a v-for="[name, href] in files" :key="name" :href :download="name">{{ name }}</a>
    </p>
    <div class="buttons">
      <button class="primary" autofocus>
        <component :is="outcome === 'copied' ? Check : Copy" />{{ outcome === 'copied' ? 'Copied' : 'Copy' }}
      </button>
    </div>
  </ModalForm>
</template>

<style scoped>
.files a {
  margin-right: 8px;
}
.wraps {
  max-width: 34rem;
  white-space: pre-wrap;
  word-break: break-all;
}
</style>
