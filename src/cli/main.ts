import { parseArgs } from 'node:util';
import { FramepipeError } from '../base/errors.js';
import { createHeadlessContext } from '../node/index.js';
import { apply } from './apply.js';
import { EXIT, UsageError, type Command, type Flag, type Job } from './command.js';
import { check, pack } from './gifts.js';
import { join } from './join.js';
import { render } from './render.js';
import { printable, Terminal, type Stream } from './terminal.js';
import { unpack } from './unpack.js';

const COMMANDS = new Map(Object.entries({ apply, render, join, pack, unpack, check }));

const COMMON_FLAGS: Readonly<Record<string, Flag>> = {
  json: { help: 'Print the result, or the error, as one line of JSON' },
  help: { short: 'h', help: 'Show this' },
};

function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

function usageOf(name: string, { operands, flags }: Command): string {
  return `${name} ${operands.join(' ')}${flags.output ? ' -o OUTPUT' : ''}`;
}

function helpFor(name: string): string {
  const command = COMMANDS.get(name);
  if (!command) {
    const rows = [...COMMANDS].map(
      ([each, known]) => [usageOf(each, known), known.help.split('. ')[0]!] as const,
    );
    const codes = 'Exit codes: 0 done, 1 failed, 2 wrong usage, 3 check has warnings, 130 interrupted.';
    return `Usage: framepipe COMMAND\n\n${table(rows)}\n\nframepipe COMMAND --help lists its options.\n${codes}\n`;
  }
  const rows = Object.entries({ ...command.flags, ...COMMON_FLAGS }).map(
    ([flag, { short, value = '', help }]) =>
      [`${short ? `-${short},` : '   '} --${flag} ${value}`, help] as const,
  );
  return `Usage: framepipe ${usageOf(name, command)}\n\n${command.help}\n\n${table(rows)}\n`;
}

function parse(name: string, command: Command, args: string[]): Pick<Job, 'operands' | 'flags'> {
  const options = Object.fromEntries(
    Object.entries({ ...command.flags, ...COMMON_FLAGS }).map(([flag, { value, short }]) => [
      flag,
      { type: value ? 'string' : 'boolean', ...(short && { short }) } as const,
    ]),
  );
  let parsed;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (cause) {
    throw new UsageError((cause as Error).message, { cause });
  }
  const { positionals, values } = parsed;
  const spare = positionals.length - command.operands.length;
  if (
    spare < 0 ||
    (spare && !command.operands.at(-1)!.endsWith('...')) ||
    (command.flags.output && !values.output)
  )
    throw new UsageError(`Usage: framepipe ${usageOf(name, command)}`);
  return { operands: positionals, flags: values };
}

/** Runs a command line, and gives its exit code. Results go to `stdout`, and all else to `stderr`. */
export async function main(
  [name = '', ...args]: readonly string[],
  { stdout, stderr }: { stdout: Stream; stderr: Stream },
  signal: AbortSignal,
): Promise<number> {
  if ([name, ...args].some((arg) => arg === '--help' || arg === '-h'))
    return (stdout.write(helpFor(name)), EXIT.done);
  const command = COMMANDS.get(name);
  const terminal = new Terminal(stderr);
  const print = (json: object, text: string, stream: Stream): void => {
    terminal.clear();
    if (args.includes('--json')) stdout.write(`${JSON.stringify(json)}\n`);
    else stream.write(`${printable(text)}\n`);
  };
  let context;
  try {
    if (!command)
      throw new UsageError(`${name ? `There is no command '${name}'.\n\n` : ''}${helpFor('').trim()}`);
    const given = parse(name, command, args);
    context = await createHeadlessContext();
    // A layer or a sound that fails is only reported, but here it would make a wrong file.
    const failure = new AbortController();
    context.on('error', (error) => failure.abort(error));
    signal.addEventListener('abort', () => failure.abort(), { signal: failure.signal });
    if (signal.aborted) failure.abort();
    const {
      summary,
      report,
      exitCode = EXIT.done,
    } = await command
      .run({ ...given, context, terminal, signal: failure.signal })
      .catch((error: unknown) => Promise.reject((failure.signal.reason ?? error) as Error));
    print({ ok: exitCode === EXIT.done, ...report }, summary, stdout);
    return exitCode;
  } catch (thrown) {
    const error = signal.aborted
      ? new FramepipeError('ABORTED', 'Interrupted. No file is left half written.')
      : (thrown as Error & { code?: string });
    const isUsage = error instanceof UsageError;
    const { message, code = isUsage ? 'USAGE' : 'FAILED' } = error;
    print({ ok: false, error: { code, message } }, message, stderr);
    return signal.aborted ? EXIT.interrupted : isUsage ? EXIT.usage : EXIT.failed;
  } finally {
    context?.dispose();
  }
}
