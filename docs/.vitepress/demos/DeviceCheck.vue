<script setup lang="ts">
import { useClipboard } from '@vueuse/core';
import { unlockAudio } from 'framepipe';
import { onScopeDispose, ref, shallowReactive, shallowRef } from 'vue';
import { perform, type Check, type Outcome } from './device-check/check.js';
import { GROUPS, reportOf, summaryOf } from './device-check/report.js';

const CHECKS = Object.values(GROUPS).flat();

const outcomes = shallowReactive(new Map<Check, Outcome>());
const running = shallowRef<Check>();
const report = ref('');
// A phone may well reach this page over plain HTTP, where there is no Clipboard API.
const { copy, copied } = useClipboard({ source: report, legacy: true });

let hasLeft = false;
onScopeDispose(() => (hasLeft = true));

async function runAll(): Promise<void> {
  // In Low Power Mode, even a muted <video> plays only after a tap.
  void unlockAudio();
  outcomes.clear();
  report.value = '';
  for (const check of CHECKS) {
    running.value = check;
    outcomes.set(check, await perform(check));
    if (hasLeft) return;
  }
  running.value = undefined;
  report.value = reportOf(outcomes);
}
</script>

<template>
  <div class="device-check stack">
    <div class="buttons">
      <button class="primary" :disabled="!!running" @click="runAll">
        {{ report ? 'Check again' : 'Check this device' }}
      </button>
      <button v-if="report" @click="copy()">{{ copied ? 'Copied' : 'Copy the report' }}</button>
    </div>
    <p role="status">
      <template v-if="running">{{ outcomes.size + 1 }} of {{ CHECKS.length }}: {{ running.name }}</template>
      <template v-else-if="report">{{ summaryOf(outcomes) }}</template>
    </p>
    <section v-for="(checks, group) in GROUPS" :key="group" class="panel" :aria-label="group">
      <h2>{{ group }}</h2>
      <ul class="stack">
        <li v-for="check in checks" :key="check.name">
          <div class="row">
            {{ check.name }}
            <b :class="outcomes.get(check)?.verdict">{{
              check === running ? '…' : outcomes.get(check)?.verdict
            }}</b>
          </div>
          <p>{{ outcomes.get(check)?.detail }}</p>
        </li>
      </ul>
    </section>
    <textarea v-if="report" class="panel code" aria-label="Report" rows="12" readonly :value="report" />
  </div>
</template>

<style>
.device-check {
  max-width: 40rem;
  font-size: 14px;
}
.device-check button {
  height: 44px;
  padding: 0 16px;
}
.device-check li p {
  font-size: 12px;
  overflow-wrap: anywhere;
}
.device-check b {
  color: var(--vp-c-text-2);
  font-size: 12px;
  text-transform: uppercase;
}
.device-check .pass {
  color: var(--vp-c-success-1);
}
.device-check .fail {
  color: var(--vp-c-danger-1);
}
</style>
