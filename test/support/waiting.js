import { vi } from 'vitest';

export function nextTask(milliseconds = 0) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** What a node or a context next emits under this name. */
export function event(emitter, name) {
  return new Promise((resolve) => emitter.once(name, resolve));
}

export function until(condition) {
  return vi.waitUntil(condition, { timeout: 30_000, interval: 10 });
}
