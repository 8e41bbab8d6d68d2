import { useEventListener, useIntervalFn } from '@vueuse/core';
import { MovieWriter, type GraphNode, type MovieWriterOptions } from 'framepipe';
import { useRouter } from 'vitepress';
import { onScopeDispose, shallowRef, triggerRef, type ShallowRef } from 'vue';
import { download } from '../../theme/files.js';
import { attempt, showError } from '../../theme/notices.js';

export interface Recording {
  /** Set from the start until the file is asked for. */
  readonly writer: ShallowRef<MovieWriter | undefined>;
  start(node: GraphNode, options: MovieWriterOptions): Promise<void>;
  /** Saves the file. */
  stop(): Promise<void>;
  togglePause(): void;
}

/** A recording that is never lost unasked: going to another page of the site saves it, and closing the tab asks first. */
export function useRecording(): Recording {
  const writer = shallowRef<MovieWriter>();
  let saving: Promise<void> | undefined;

  async function start(node: GraphNode, options: MovieWriterOptions): Promise<void> {
    const starting = (writer.value = node.pipe(new MovieWriter(options)).on('error', showError));
    await starting.start().catch((error: unknown) => {
      starting.dispose();
      writer.value = undefined;
      throw error;
    });
  }

  async function save(stopping: MovieWriter): Promise<void> {
    const blob = await stopping.finish().finally(() => stopping.dispose());
    download(blob, blob.type.replace('video/', 'recording.'));
  }

  async function stop(): Promise<void> {
    if (writer.value) saving = save(writer.value).finally(() => (saving = undefined));
    writer.value = undefined;
    await saving;
  }

  function togglePause(): void {
    if (writer.value!.state === 'paused') writer.value!.resume();
    else writer.value!.pause();
    triggerRef(writer);
  }

  // Its `time` and `state` are not reactive.
  useIntervalFn(() => writer.value && triggerRef(writer), 100);
  useEventListener('beforeunload', (event) => (writer.value || saving) && event.preventDefault());
  // Unlike `onBeforeRouteChange`, this hears the Back button too.
  const router = useRouter();
  const before = router.onBeforePageLoad;
  router.onBeforePageLoad = (to) => attempt(stop).then(() => before?.(to));
  onScopeDispose(() => {
    router.onBeforePageLoad = before;
    writer.value?.dispose();
  });
  return { writer, start, stop, togglePause };
}
