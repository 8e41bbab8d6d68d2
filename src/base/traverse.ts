/** Everything reachable from `roots`, once each, children first. Iterative, so depth has no limit. */
export function postOrder<T>(roots: Iterable<T>, childrenOf: (item: T) => Iterable<T | undefined>): T[] {
  const order: T[] = [];
  const seen = new Set<T>();
  const path: T[] = [];
  const pending: Iterator<T | undefined>[] = [roots[Symbol.iterator]()];
  for (let siblings = pending[0]; siblings; siblings = pending.at(-1)) {
    const next = siblings.next();
    if (next.done) {
      pending.pop();
      if (path.length) order.push(path.pop()!);
    } else if (next.value !== undefined && !seen.has(next.value)) {
      seen.add(next.value);
      path.push(next.value);
      pending.push(childrenOf(next.value)[Symbol.iterator]());
    }
  }
  return order;
}
