import { FramepipeError } from '../../../base/errors.js';

/** Keeps line numbers. Also needed because headless-gl rejects some characters even in comments. */
export function stripComments(glsl: string): string {
  return glsl.replace(/\/\/.*|\/\*[^]*?\*\//g, (comment) => comment.replace(/.+/g, ' '));
}

export function identifiersIn(glsl: string): Set<string> {
  // A name after a dot is a field, such as the `a` of `image.a`.
  return new Set(glsl.match(/\.?\w+/g)?.filter((word) => !/^[.\d]/.test(word)));
}

/** A piece of a shader that a filter's author wrote. */
interface Authored {
  readonly filter: string;
  readonly part: string;
  readonly glsl: string;
}

/** A shader's declarations, which remember who wrote them so that an error can point at the author's line. */
export class SourceText {
  private readonly chunks = new Set<string>();
  private readonly authored: Authored[] = [];

  get text(): string {
    return [...this.chunks].join('\n');
  }

  /** Equal chunks are declared once. */
  add(glsl: string): void {
    this.chunks.add(glsl);
  }

  /** Numbers the lines of an author's GLSL as their own source string, which the compiler then reports. */
  attribute(filter: string, part: string, glsl: string): string {
    const known = this.authored.findIndex(
      (other) => other.glsl === glsl && (part === 'helper' || other.filter === filter),
    );
    const index = known < 0 ? this.authored.push({ filter, part, glsl }) : known + 1;
    return `#line 1 ${index}\n${stripComments(glsl)}`;
  }

  explain(log: string, filters: readonly string[]): FramepipeError {
    const [, index, line, complaint] = /ERROR: (\d+):(\d+): (.*)/.exec(log) ?? [];
    const piece = this.authored[Number(index) - 1];
    const lines = piece?.glsl.split('\n') ?? [];
    const number = Math.min(Number(line), lines.length);
    const message = piece
      ? `The ${piece.part} of ${piece.filter} does not compile. Fix line ${number}, "${lines[number - 1]?.trim()}": ${complaint}`
      : `The shader for ${filters.join(', ')} does not compile. Check its GLSL and its names: ${log}`;
    const fault = piece && { filter: piece.filter, part: piece.part, line: number, complaint };
    return Object.assign(new FramepipeError('SHADER_FAILED', message), { fault });
  }
}
