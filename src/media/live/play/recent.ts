/** The greatest value that was noted over the last one or two periods. It forgets only as more are noted. */
export class RecentMax {
  private earlier = -Infinity;
  private current = -Infinity;
  private since = -Infinity;

  get value(): number {
    return Math.max(this.earlier, this.current);
  }

  note(value: number, now: number, period: number): void {
    if (now - this.since > period) [this.earlier, this.current, this.since] = [this.current, value, now];
    else this.current = Math.max(this.current, value);
  }
}

/** How much was counted each second, over the last few. */
export class RecentRate {
  /** For each whole second of the clock. */
  private readonly counts = new Map<number, number>();
  private start?: number;

  add(count: number, now: number): void {
    const second = Math.floor(now);
    this.start ??= now;
    if (!this.counts.has(second))
      for (const old of this.counts.keys()) if (old < second - 60) this.counts.delete(old);
    this.counts.set(second, (this.counts.get(second) ?? 0) + count);
  }

  over(seconds: number, now: number): number {
    const from = Math.floor(now - seconds);
    let sum = 0;
    for (const [second, count] of this.counts) if (second >= from) sum += count;
    return sum / Math.max(1, now - Math.max(from, this.start ?? now));
  }
}
