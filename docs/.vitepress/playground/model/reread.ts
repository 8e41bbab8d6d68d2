import { computed, unref, type ComputedRef, type Ref } from 'vue';

/** A `computed` that reads the engine's objects. They are not reactive, so `signs` say when to read them again. */
export function rereadOn<Value>(signs: readonly Ref<unknown>[], read: () => Value): ComputedRef<Value> {
  return computed(() => {
    signs.forEach(unref);
    return read();
  });
}
