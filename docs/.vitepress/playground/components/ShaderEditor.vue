<script setup lang="ts">
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { shader } from '@codemirror/legacy-modes/mode/clike';
import { linter, lintGutter, type Diagnostic } from '@codemirror/lint';
import { EditorView, lineNumbers, type ViewUpdate } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { minimalSetup } from 'codemirror';
import type { Filter, FramepipeError } from 'framepipe';
import { computed, onBeforeUnmount, onMounted, ref, useTemplateRef, watch } from 'vue';
import { notice } from '../../theme/notices.js';
import { shaderKindOf } from '../model/custom-filter.js';
import { glslOf } from '../model/nodes.js';
import { draftOf, keepDraft, rewriteShader } from '../model/shader-edits.js';

const props = defineProps<{ filter: Filter }>();
const host = useTemplateRef('host');
const text = ref(draftOf(props.filter));
/** Of the text as it stands. Missing while that has not been compiled. */
const verdict = ref<{ readonly complaint?: string }>();
const kind = computed(() => shaderKindOf(text.value));
let editor: EditorView | undefined;

const KINDS = { own: '', transition: ' as a GL Transition', shadertoy: ' as Shadertoy', isf: ' as ISF' };
const status = computed(() =>
  verdict.value ? (verdict.value.complaint ?? `Compiled${KINDS[kind.value]}`) : 'Compiling…',
);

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
  const settle = (complaint?: string): void => void (glsl === text.value && (verdict.value = { complaint }));
  try {
    const isChange = glsl !== glslOf(props.filter);
    await rewriteShader(props.filter, glsl);
    if (isChange && notice.value?.isError) notice.value = undefined;
    settle();
    return [];
  } catch (error) {
    const { fault, message: whole } = error as FramepipeError;
    const { from, to, number } = doc.line(Math.min(Math.max(1, fault?.line ?? 1), doc.lines));
    const message = fault?.complaint ?? whole;
    settle(fault ? `Line ${number}: ${message}` : message);
    return [{ from, to, message, severity: 'error' }];
  }
}

function follow({ docChanged, state }: ViewUpdate): void {
  if (!docChanged) return;
  keepDraft(props.filter, (text.value = state.doc.toString()));
  verdict.value = undefined;
}

onMounted(() => {
  editor = new EditorView({
    parent: host.value!,
    doc: text.value,
    extensions: [
      minimalSetup,
      lineNumbers(),
      lintGutter(),
      linter(compile, { delay: 300 }),
      StreamLanguage.define(shader),
      syntaxHighlighting(COLORS),
      EditorView.lineWrapping,
      EditorView.updateListener.of(follow),
      EditorView.contentAttributes.of({ 'aria-label': 'GLSL' }),
    ],
  });
});
onBeforeUnmount(() => {
  editor?.destroy();
  // The last keystrokes may still be waiting. If they do not compile, the draft has them.
  if (!verdict.value) rewriteShader(props.filter, text.value).catch(() => {});
});

// Undo and redo change the text from outside.
watch(
  () => draftOf(props.filter),
  (insert) =>
    insert !== text.value && editor?.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert } }),
);
</script>

<template>
  <div ref="host" class="editor" />
  <p class="verdict code" :class="{ complaint: verdict?.complaint, pending: !verdict }" role="status">
    {{ status }}
  </p>
  <p v-if="kind === 'own'">
    Return a <code>vec4</code> with straight alpha. You have <code>uv</code>, <code>time</code>, the
    parameters below, and either <code>image</code>, which is this pixel and fuses, or <code>image(uv)</code>.
    Or paste a whole Shadertoy shader, GL Transition or ISF file.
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
  max-height: 32vh;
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
.pending {
  color: var(--vp-c-text-2);
}
.complaint {
  color: var(--vp-c-danger-1);
}
</style>
