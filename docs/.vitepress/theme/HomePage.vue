<script setup lang="ts">
import { withBase } from 'vitepress';
import { defineAsyncComponent, onMounted, ref } from 'vue';
import NeedsWebgl from './NeedsWebgl.vue';

const HomeExample = defineAsyncComponent(() => import('./HomeExample.vue'));

const isStaying = ref(false);

// Links to graphs that were shared from version 0.1 lead here.
onMounted(() => {
  const { search, hash } = location;
  if (/^#v\d+=/.test(hash) || new URLSearchParams(search).has('filter'))
    location.replace(withBase('/demos/playground.html') + search + hash);
  else isStaying.value = true;
});
</script>

<template>
  <main class="vp-doc first-page">
    <header>
      <div><slot name="pitch" /></div>
      <div class="result">
        <NeedsWebgl v-if="isStaying"><HomeExample /></NeedsWebgl>
      </div>
    </header>
    <slot />
  </main>
</template>

<style>
.first-page {
  max-width: 76rem;
  margin: auto;
  padding: 32px 24px 64px;
  header {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(28rem, 100%), 1fr));
    gap: 0 40px;
    align-items: center;
  }
  h1 {
    width: fit-content;
    color: transparent;
    background: var(--fp-gradient);
    background-clip: text;
    font-weight: 700;
  }
  .header-anchor {
    display: none;
  }
  header p {
    line-height: 1.55;
  }
  header p + p a {
    display: inline-block;
    margin-right: 6px;
    padding: 8px 18px;
    border-radius: 20px;
    color: var(--vp-c-text-1);
    background: var(--fp-field);
    text-decoration: none;
    &:first-child {
      color: #fff;
      background: var(--vp-c-brand-3);
    }
  }
  .result {
    aspect-ratio: 16 / 9;
    border-radius: 12px;
    background: var(--fp-stage);
  }
  > ul {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(10.5rem, 1fr));
    gap: 10px;
    padding: 0;
    list-style: none;
    li {
      margin: 0;
    }
    a {
      display: block;
      height: 100%;
      padding: 10px 12px;
      border: 1px solid var(--vp-c-divider);
      border-radius: 12px;
      color: var(--vp-c-text-2);
      font-size: 13px;
      font-weight: 400;
      line-height: 1.45;
      text-decoration: none;
      &:hover {
        border-color: var(--vp-c-brand-1);
      }
    }
    strong {
      display: block;
      color: var(--vp-c-brand-1);
      font-size: 15px;
    }
  }
  h2 {
    margin: 24px 0 0;
    padding: 0;
    border: 0;
    font-size: 20px;
  }
}
.vp-doc.first-page > table {
  display: table;
  width: 100%;
  margin: 12px 0;
}
</style>
