<script setup lang="ts">
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { shader } from '@codemirror/legacy-modes/mode/clike';
import { linter, lintGutter, type Diagnostic } from '@codemirror/lint';
import { EditorView, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { minimalSetup } from 'codemirror';
import type { Filter, FramepipeError } from 'framepipe';
import { onBeforeUnmount, onMounted, ref, useTemplateRef, watch } from 'vue';
import { rewriteShader } from '../model/edits.js';
import { glslOf } from '../model/nodes.js';

const props = defineProps<{ filter: Filter }>();
const host = useTemplateRef('host');
const complaint = ref<string>();
let editor: EditorView | undefined;
/** The last text that was sent from here, which need not be put back when it returns as the filter's. */
let sent: string | undefined;

const COLORS = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--vp-c-brand-1)' },
  { tag: tags.typeName, color: 'var(--vp-c-indigo-1)' },
  { tag: tags.standard(tags.variableName), color: 'var(--vp-c-purple-1)' },
  { tag: [tags.number, tags.atom], color: 'var(--vp-c-yellow-1)' },
  { tag: tags.comment, color: 'var(--vp-c-text-2)', fontStyle: 'italic' },
]);

/** Text that compiles goes live. Until then the picture keeps the last that did. */
async function compile({ state: { doc } }: EditorView): Promise<Diagnostic[]> {
  const glsl = doc.toString();
  try {
    if (glsl !== glslOf(props.filter)) await rewriteShader(props.filter, (sent = glsl));
    complaint.value = undefined;
    return [];
  } catch (error) {
    const { fault, message: whole } = error as FramepipeError;
    const { from, to, number } = doc.line(Math.max(1, fault?.line ?? 1));
    const message = fault?.complaint ?? whole;
    complaint.value = fault ? `Line ${number}: ${message}` : message;
    return [{ from, to, message, severity: 'error' }];
  }
}

onMounted(() => {
  editor = new EditorView({
    parent: host.value!,
    doc: glslOf(props.filter),
    extensions: [
      minimalSetup,
      lineNumbers(),
      lintGutter(),
      linter(compile, { delay: 300 }),
      StreamLanguage.define(shader),
      syntaxHighlighting(COLORS),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'GLSL' }),
    ],
  });
});
onBeforeUnmount(() => editor?.destroy());

watch(
  () => glslOf(props.filter),
  (insert) => {
    if (insert !== sent) editor?.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert } });
    sent = undefined;
  },
);
</script>

<template>
  <div ref="host" class="editor" />
  <p class="verdict code" :class="{ complaint }" role="status">{{ complaint ?? 'Compiled' }}</p>
  <p>
    Return a <code>vec4</code> with straight alpha. You have <code>uv</code>, <code>time</code>, the
    parameters below, and either <code>image</code>, which is this pixel and fuses, or <code>image(uv)</code>.
  </p>
</template>

<style scoped>
.editor {
  overflow: hidden;
  border: 1px solid var(--vp-c-divider);
  border-radius: 8px;
  background: var(--vp-c-bg-alt);
}
.editor:focus-within {
  border-color: var(--vp-c-brand-1);
}
.editor :deep(.cm-editor),
.editor :deep(.cm-content:focus-visible) {
  outline: none !important;
}
.editor :deep(.cm-scroller) {
  min-height: 10rem;
  max-height: 45vh;
  font: 12px/1.6 var(--vp-font-family-mono);
}
.editor :deep(.cm-gutters) {
  border: 0;
  color: var(--vp-c-text-2);
  background: none;
}
.editor :deep(.cm-cursor) {
  border-color: var(--vp-c-text-1);
}
.editor :deep(.cm-selectionBackground) {
  background: var(--vp-c-brand-soft) !important;
}
.editor :deep(.cm-tooltip) {
  background: var(--vp-c-bg-elv);
}
.verdict {
  color: var(--vp-c-success-1);
}
.complaint {
  color: var(--vp-c-danger-1);
}
</style>
