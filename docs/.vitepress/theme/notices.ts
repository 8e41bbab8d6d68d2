import { shallowRef } from 'vue';

/** The one message on show. An error stays until it is dismissed or the next action starts. */
export const notice = shallowRef<{ readonly text: string; readonly isError?: boolean }>();

export function showError(error: unknown): void {
  notice.value = { text: error instanceof Error ? error.message : String(error), isError: true };
}

/** Runs what the user asked for, and shows its error if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  notice.value = undefined;
  try {
    await action();
  } catch (error) {
    showError(error);
  }
}
