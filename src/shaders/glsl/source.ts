import { FramepipeError, show, type ErrorCode } from '../../base/errors.js';

const MAX_CHARACTERS = 2 ** 20;

/** One text that the user handed over. */
export interface ShaderSource {
  readonly filter: string;
  /** What errors call it, such as `GLSL` or `Buffer A`. */
  readonly part: string;
  readonly text: string;
}

/** Checks a text, and undoes what editors and web pages add to one. Its lines stay where they are. */
export function readSource(filter: string, part: string, text: unknown): ShaderSource {
  if (typeof text !== 'string')
    throw new FramepipeError('INVALID_ARGUMENT', `The ${part} of ${filter} is ${show(text)}. Pass its text.`);
  if (text.length > MAX_CHARACTERS) {
    throw new FramepipeError(
      'TOO_LARGE',
      `The ${part} of ${filter} has ${text.length} characters. Keep it within ${MAX_CHARACTERS}.`,
    );
  }
  if (text.includes('\0')) {
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `The ${part} of ${filter} has null characters, as UTF-16 has when read as UTF-8. Save it as UTF-8.`,
    );
  }
  return { filter, part, text: text.replace(/\r\n?/g, '\n').replace(/[^\S\n]|\u200b/g, ' ') };
}

/** An error with a `fault`, as the compiler's have. `complaint` is one or more whole sentences. */
export function faultAt(
  { filter, part }: ShaderSource,
  line: number,
  code: ErrorCode,
  complaint: string,
): FramepipeError {
  const error = new FramepipeError(code, `The ${part} of ${filter}, line ${line}: ${complaint}`);
  return Object.assign(error, { fault: { filter, part, line, complaint } });
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
