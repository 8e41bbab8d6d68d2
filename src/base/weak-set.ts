/** A set that can be iterated, and that does not keep its members alive. */
export class IterableWeakSet<T extends object> {
  private readonly references = new Set<WeakRef<T>>();
  private readonly referenceOf = new WeakMap<T, WeakRef<T>>();
  private readonly registry = new FinalizationRegistry<WeakRef<T>>((reference) => {
    if (this.references.delete(reference)) this.onCollected?.();
  });

  constructor(private readonly onCollected?: () => void) {}

  add(member: T): void {
    let reference = this.referenceOf.get(member);
    if (!reference) {
      this.referenceOf.set(member, (reference = new WeakRef(member)));
      this.registry.register(member, reference);
    }
    this.references.add(reference);
  }

  delete(member: T): void {
    this.references.delete(this.referenceOf.get(member)!);
  }

  *[Symbol.iterator](): Iterator<T> {
    for (const reference of this.references) {
      const member = reference.deref();
      if (member) yield member;
    }
  }
}
