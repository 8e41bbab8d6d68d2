const BAR_LENGTH = 30;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

export interface Stream {
  readonly isTTY?: boolean;
  readonly columns?: number;
  write(text: string): unknown;
}

/** Messages, and a progress bar if a person is watching. */
export class Terminal {
  private readonly startedAt = performance.now();
  private drawnAt = -Infinity;

  constructor(private readonly stream: Stream) {}

  /** `share` is of the whole job, from 0 to 1. */
  progress(share: number, name: string): void {
    const { isTTY, columns } = this.stream;
    const now = performance.now();
    if (!isTTY || (now - this.drawnAt < REDRAW_MS && share < 1)) return;
    this.drawnAt = now;
    const bar = '█'.repeat(Math.round(share * BAR_LENGTH)).padEnd(BAR_LENGTH, '░');
    const seconds = Math.ceil(((now - this.startedAt) * (1 - share)) / share / 1e3);
    const left = share ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}` : '-:--';
    const line = `${bar} ${(share * 100).toFixed().padStart(3)}% ${left} left  ${printable(name)}`;
    this.stream.write(CLEAR_LINE + line.slice(0, (columns || 80) - 1));
  }

  say(message: string): void {
    this.clear();
    this.stream.write(`${printable(message)}\n`);
  }

  clear(): void {
    if (this.drawnAt > -Infinity) this.stream.write(CLEAR_LINE);
    this.drawnAt = -Infinity;
  }
}

/** Names from files must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, '?');
}
