<script setup lang="ts">
import { withBase } from 'vitepress';
import { onMounted } from 'vue';

// Links to graphs that were shared from version 0.1 lead here.
onMounted(() => {
  const { search, hash } = location;
  if (/^#v\d+=/.test(hash) || new URLSearchParams(search).has('filter'))
    location.replace(withBase('/demos/playground.html') + search + hash);
});
</script>

<template>
  <main class="vp-doc home"><slot /></main>
</template>
