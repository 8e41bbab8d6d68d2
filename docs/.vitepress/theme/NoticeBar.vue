<script setup lang="ts">
import { CircleAlert, CircleCheck, X } from 'lucide-vue-next';
import { useRoute } from 'vitepress';
import { onWatcherCleanup, watch } from 'vue';
import { notice } from './notices.js';

const route = useRoute();
const dismiss = (): void => (notice.value = undefined);

watch(() => route.path, dismiss);
watch(notice, (shown) => {
  if (!shown || shown.isError) return;
  const timer = setTimeout(dismiss, 8000);
  onWatcherCleanup(() => clearTimeout(timer));
});
</script>

<template>
  <div v-if="notice" class="tool notice" :class="{ error: notice.isError }">
    <component :is="notice.isError ? CircleAlert : CircleCheck" class="mark" />
    <span :role="notice.isError ? 'alert' : 'status'">{{ notice.text }}</span>
    <button class="quiet" aria-label="Dismiss" @click="dismiss"><X /></button>
  </div>
</template>

<style scoped>
.notice {
  --tone: var(--vp-c-success-1);
  position: fixed;
  z-index: 100;
  inset: auto 12px 20px;
  display: flex;
  gap: 10px;
  align-items: center;
  width: fit-content;
  max-width: min(44rem, 100% - 24px);
  margin: auto;
  padding: 8px 8px 8px 14px;
  border: 1px solid var(--tone);
  border-radius: 12px;
  background: var(--vp-c-bg-elv);
  box-shadow: var(--vp-shadow-4);
  font-size: 14px;
  overflow-wrap: anywhere;
}
.error {
  --tone: var(--vp-c-danger-1);
}
.mark {
  color: var(--tone);
}
</style>
