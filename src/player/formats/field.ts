import { FramepipeError, show } from '../../base/errors.js';
import { MAX_SIDE, type Rect } from '../../base/geometry.js';
import { numberList } from '../../base/params.js';

/** A slot may fly in from well outside the animation. */
const FAR = 1e6;

export function invalidMetadata(problem: string, cause?: unknown): FramepipeError {
  return new FramepipeError(
    'INVALID_METADATA',
    `${problem}. Export the gift again, or pass alphaSide, or colorRect and alphaRect.`,
    { cause },
  );
}

/** Hand-edited files often have their numbers in quotes. */
function unquoted(value: unknown): unknown {
  return typeof value === 'string' && value.trim() ? Number(value) : value;
}

/** A value in parsed JSON, which knows its own path so that an error can name it. */
export class Field {
  constructor(
    readonly value: unknown,
    private readonly file: string,
    private readonly path = '',
  ) {}

  get present(): boolean {
    return this.value !== undefined && this.value !== null && this.value !== '';
  }

  get(key: string): Field {
    const value = (Object(this.value) as Record<string, unknown>)[key];
    return new Field(value, this.file, this.path ? `${this.path}.${key}` : key);
  }

  /** A list that is missing is empty. */
  list(limit: number): Field[] {
    if (!this.present) return [];
    if (!Array.isArray(this.value)) throw this.refuse('a list');
    if (this.value.length > limit) {
      throw new FramepipeError(
        'TOO_LARGE',
        `${this.path} in ${this.file} has ${this.value.length} entries. Keep it to ${limit}.`,
      );
    }
    return this.value.map((item, index) => new Field(item, this.file, `${this.path}[${index}]`));
  }

  number(): number {
    const value = unquoted(this.value);
    if (!Number.isFinite(value)) throw this.refuse('a number');
    return value as number;
  }

  /** A number of pixels. */
  length(limit = MAX_SIDE): number {
    const value = this.number();
    if (!(value >= 1 && value <= limit)) throw this.refuse(`from 1 to ${limit}`);
    return value;
  }

  text(): string {
    if (typeof this.value !== 'string' && typeof this.value !== 'number') throw this.refuse('text');
    return String(this.value);
  }

  /** Its sides may be zero. */
  rect(): Rect {
    const rect = Array.isArray(this.value) && numberList(this.value.map(unquoted), 4);
    if (!rect || rect.some((pixels) => Math.abs(pixels) > FAR))
      throw this.refuse(`[x, y, width, height], each within ±${FAR}`);
    return rect as Rect;
  }

  /** What `choices` has under this value, whatever its case. */
  among<T>(choices: Readonly<Record<string, T>>): T | undefined {
    const name = this.present ? this.text().trim().toLowerCase() : '';
    return Object.entries(choices).find(([key]) => key.toLowerCase() === name)?.[1];
  }

  refuse(expected: string): FramepipeError {
    return invalidMetadata(`${this.path} in ${this.file} is ${show(this.value)}, and must be ${expected}`);
  }
}
