// Fonts from files. A platform has one set of fonts, so each family gets a name of its own there, and two projects may
// both have a "Title". It is loaded once however many sources use it, and removed with the last.
import { coded, FramepipeError } from '../../base/errors.js';
import type { Context } from '../../core/index.js';
import { readWholeFile } from '../../media/bytes/whole-file.js';
import { platformOf } from './fonts.js';
import type { FontFile } from './options.js';

const MAX_FONT_BYTES = 2 ** 27;

interface Family {
  readonly key: string;
  readonly alias: string;
  readonly faces: readonly Promise<() => void>[];
  isLoaded: boolean;
  users: number;
}

const families = new Map<string, Family>();
const ids = new WeakMap<object, number>();
let count = 0;

function idOf({ source }: FontFile): string | number {
  if (typeof source === 'string' || source instanceof URL) return String(source);
  if (!ids.has(source)) ids.set(source, ++count);
  return ids.get(source)!;
}

/** One source's hold on its font files. */
export class FontFiles {
  private readonly held = new Map<string, Family>();

  constructor(
    private readonly owner: string,
    private readonly files: readonly FontFile[],
    private readonly context: Context,
  ) {
    for (const name of new Set(files.map(({ family }) => family.toLowerCase()))) {
      const faces = files.filter(({ family }) => family.toLowerCase() === name);
      const key = JSON.stringify(faces.map((face) => [idOf(face), face.weight, face.style]));
      const family = families.get(key) ?? this.load(key, faces);
      family.users++;
      this.held.set(name, family);
    }
  }

  /** Nothing if all are loaded. */
  get loading(): Promise<unknown> | undefined {
    const pending = [...this.held.values()].filter(({ isLoaded }) => !isLoaded);
    return pending.length ? Promise.all(pending.flatMap(({ faces }) => faces)) : undefined;
  }

  aliasOf(family: string): string | undefined {
    return this.held.get(family.toLowerCase())?.alias;
  }

  release(): void {
    for (const family of this.held.values()) {
      if (--family.users) continue;
      forget(family);
      for (const face of family.faces) face.then((remove) => remove(), ignore);
    }
    this.held.clear();
  }

  private load(key: string, files: readonly FontFile[]): Family {
    const alias = `framepipe-font-${++count}`;
    const faces = files.map((file) => this.add(alias, file));
    const family: Family = { key, alias, faces, isLoaded: false, users: 0 };
    families.set(key, family);
    // The next source that asks for a font that failed tries again.
    Promise.all(faces).then(
      () => (family.isLoaded = true),
      () => forget(family),
    );
    return family;
  }

  private async add(alias: string, file: FontFile): Promise<() => void> {
    const { source, weight, style } = file;
    const field = `${this.owner}'s fonts[${this.files.indexOf(file)}].source`;
    const name =
      typeof source === 'string' || source instanceof URL ? String(source).slice(0, 200) : 'The file';
    try {
      const bytes = await readWholeFile(source, {
        name,
        adapters: this.context.adapters,
        maxBytes: MAX_FONT_BYTES,
      });
      const descriptors = {
        ...(weight !== undefined && { weight: String(weight) }),
        ...(style && { style }),
      };
      return await platformOf(this.context).addFont(alias, bytes, descriptors);
    } catch (cause) {
      const { code, message } = coded(
        cause,
        'DECODE_FAILED',
        `${name} is no font. Use TrueType, OpenType, WOFF or WOFF2.`,
      );
      throw new FramepipeError(code, `${field} did not load. ${message}`, { cause });
    }
  }
}

function forget(family: Family): void {
  if (families.get(family.key) === family) families.delete(family.key);
}

function ignore(): void {}
