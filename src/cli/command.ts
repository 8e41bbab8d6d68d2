import type { Context } from '../core/index.js';
import type { Terminal } from './terminal.js';

export const EXIT = { done: 0, failed: 1, usage: 2, warned: 3, interrupted: 130 } as const;

/** The command line is wrong, and nothing has been done. */
export class UsageError extends Error {}

export interface Flag {
  /** What follows it, for the help. Without this it is a switch. */
  readonly value?: string;
  readonly short?: string;
  readonly help: string;
}

/** One run of a command. */
export interface Job {
  readonly operands: readonly string[];
  readonly flags: Readonly<Record<string, string | boolean | undefined>>;
  readonly context: Context;
  readonly signal: AbortSignal;
  readonly terminal: Terminal;
}

export interface Outcome {
  /** For people. */
  readonly summary: string;
  /** For `--json`. */
  readonly report: object;
  readonly exitCode?: number;
}

export interface Command {
  /** Their names. The last may end in `...`. */
  readonly operands: readonly string[];
  readonly help: string;
  readonly flags: Readonly<Record<string, Flag>>;
  run(job: Job): Promise<Outcome>;
}

export const OUTPUT_FLAGS = {
  output: { value: 'PATH', short: 'o', help: 'Where to write' },
  force: { short: 'f', help: 'Replace files that exist' },
} as const;

export const QUALITY_FLAG = {
  quality: { value: '0..1', help: 'Of lossy files. Default 0.75, and 0.9 for pictures' },
} as const;

export const CODEC_FLAG = {
  codec: { value: 'NAME', help: 'h264, h265, vp9 or av1. Default h264, and vp9 in WebM' },
} as const;

export const ASSETS_FLAG = {
  assets: {
    value: 'FOLDER',
    help: "The only place where assets are looked for. Default: the JSON file's folder",
  },
} as const;

export function numberFlag({ flags }: Job, name: string, min: number, max: number): number | undefined {
  const given = flags[name];
  if (given === undefined) return;
  const value = given === '' ? NaN : Number(given);
  if (value >= min && value <= max) return value;
  throw new UsageError(`--${name} is '${given}'. It must be a number from ${min} to ${max}.`);
}
