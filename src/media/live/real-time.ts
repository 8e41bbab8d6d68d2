/** In seconds. */
export const realTime = (): number => performance.now() / 1e3;
