/** Resolves when `work` settles, either way, or after so many seconds. */
export function waitAtMost(seconds: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, seconds * 1e3);
    const done = (): void => resolve(clearTimeout(timer));
    work.then(done, done);
  });
}
