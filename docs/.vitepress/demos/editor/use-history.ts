import { computed, ref, shallowRef, type Ref } from 'vue';
import { packed, type Project } from './project.js';

interface History {
  readonly project: Readonly<Ref<Project>>;
  /** Shows a drag as it goes. With no project, it takes that back. */
  readonly preview: (project?: Project) => void;
  /** Makes one undo step of a project, or of the preview. */
  readonly commit: (project?: Project) => void;
  readonly canTravel: (offset: number) => boolean;
  readonly travel: (offset: number) => void;
}

export function useHistory(first: Project): History {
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
