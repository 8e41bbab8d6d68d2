import { createContext, type Context, type ContextOptions } from 'framepipe';
import { onScopeDispose } from 'vue';
import { takeFiles, useFileDrop } from '../theme/files.js';
import { attempt, showError } from '../theme/notices.js';

export interface Demo {
  /** Disposed when the page is left, and its sources with it. */
  readonly context: Context;
  /** Shows the action's error, unless the page has been left. */
  readonly run: (action: () => unknown) => void;
  /** Calls `open` with a dropped file. It returns the same for a file input's `change`. */
  readonly onFile: (open: (file: File) => unknown) => (event: Event) => void;
}

export function useDemo(options?: ContextOptions): Demo {
  const context = createContext(options).on('error', showError);
  onScopeDispose(() => context.dispose());
  const run: Demo['run'] = (action) =>
    void attempt(async () => {
      try {
        await action();
      } catch (error) {
        if (!context.disposed) throw error;
      }
    });
  const onFile: Demo['onFile'] = (open) => {
    const take = ([file]: File[]): void => run(() => file && open(file));
    useFileDrop(take);
    return (event) => take(takeFiles(event));
  };
  return { context, run, onFile };
}
