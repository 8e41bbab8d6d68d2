import { computed, ref, shallowRef } from 'vue';
import { packed, type Project } from './project.js';

/** The project and its undo steps. `preview` shows a drag as it goes, and `commit` makes one step of it. */
export function useHistory(first: Project) {
  const steps = shallowRef([packed(first)]);
  const index = ref(0);
  const draft = shallowRef<Project>();
  const project = computed(() => draft.value ?? steps.value[index.value]!);

  const preview = (next?: Project): void => void (draft.value = next && packed(next));

  function commit(next = draft.value): void {
    preview();
    const step = next && packed(next);
    if (!step || JSON.stringify(step) === JSON.stringify(project.value)) return;
    steps.value = [...steps.value.slice(0, ++index.value), step];
  }

  const canTravel = (offset: number): boolean => !!steps.value[index.value + offset];

  function travel(offset: number): void {
    preview();
    if (canTravel(offset)) index.value += offset;
  }

  return { project, preview, commit, canTravel, travel };
}
