import { useEventListener } from '@vueuse/core';
import { ref, type Ref } from 'vue';

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The files of an input's `change` event. The input is emptied, so that one file can be chosen twice. */
export function takeFiles({ target }: Event): File[] {
  const input = target as HTMLInputElement;
  const files = [...(input.files ?? [])];
  input.value = '';
  return files;
}

/** Takes files that are dropped anywhere on the page. It gives the element that they are held over. */
export function useFileDrop(take: (files: File[], target: Element) => unknown): Ref<Element | undefined> {
  const over = ref<Element>();
  useEventListener(['dragover', 'dragleave', 'drop'], (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    over.value = event.type === 'dragover' ? (event.target as Element) : undefined;
    if (event.type === 'drop') take([...event.dataTransfer.files], event.target as Element);
  });
  return over;
}
