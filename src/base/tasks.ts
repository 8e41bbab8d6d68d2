export const isHidden = (): boolean => globalThis.document?.hidden;

export function nextMessage(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/**
 * A timer leaves the CPU to a software rasteriser, as messages alone would not, but a hidden tab runs timers once a
 * second. One set from a message is not held back to 4 ms, as one set from another timer is.
 */
export async function nextTask(): Promise<void> {
  await nextMessage();
  if (!isHidden()) await new Promise((resolve) => setTimeout(resolve, 1));
}
