/** What probes have found out about this browser. */
export class Findings {
  private readonly known = new Map<string, Promise<unknown>>();

  /** Runs `probe` once for each `kind`. One that fails has found nothing, and runs again when next asked. */
  of<Finding>(kind: readonly unknown[], probe: () => Promise<Finding>): Promise<Finding | undefined> {
    const { known } = this;
    const key = JSON.stringify(kind);
    const forget = (): undefined => void known.delete(key);
    if (!known.has(key)) known.set(key, probe().catch(forget));
    return known.get(key) as Promise<Finding | undefined>;
  }

  clear(): void {
    this.known.clear();
  }
}
