<script lang="ts">
let isAvailable = false;

/** Asks for a context, and gives it back at once: a page may have only a few. */
function hasWebgl2(): boolean {
  if (isAvailable) return true;
  const gl = document.createElement('canvas').getContext('webgl2');
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  return (isAvailable = !!gl);
}
</script>

<script setup lang="ts">
import { withBase } from 'vitepress';
import { onMounted, ref } from 'vue';

// The server that renders the page cannot know.
const isSupported = ref<boolean>();
onMounted(() => (isSupported.value = hasWebgl2()));
</script>

<template>
  <slot v-if="isSupported" />
  <div v-else-if="isSupported === false" class="tool">
    <section class="panel needs-webgl" role="alert">
      <b>This page needs WebGL2, and the browser gives none.</b>
      <p>
        Switch on hardware acceleration in its settings, or use Safari 15.4, Chrome 98, Firefox 115 or later.
        The <a :href="withBase('/demos/device-check.html')">device check</a> says what is missing.
      </p>
    </section>
  </div>
</template>

<style scoped>
.needs-webgl {
  max-width: min(36rem, 100% - 32px);
  margin: 48px auto;
  padding: 20px;
  font-size: 15px;
}
</style>
