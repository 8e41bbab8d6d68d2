import { FramepipeError, show } from '../../base/errors.js';
import { Curves, MAX_CURVE_ENTRIES } from '../../color/curves.js';
import { ColorTable, FloatCube, MAX_FLOAT_SIDE } from './color-table.js';
import { UNIT_DOMAIN, type Domain, type Rgb } from './grade.js';

/** Room for the largest cube at 60 characters a row. */
const MAX_LENGTH = 128 * 2 ** 20;

/** Video's black and white, as 10-bit codes. */
const [VIDEO_BLACK, VIDEO_WHITE] = [64, 940];
const fromVideoRange = (level: number): number => (level * 1023 - VIDEO_BLACK) / (VIDEO_WHITE - VIDEO_BLACK);

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/**
 * Reads a LUT in the `.cube` format of Adobe and DaVinci Resolve, from its text or its bytes: a 3D table, a 1D one,
 * or a 1D shaper and then a 3D table. It takes files of up to 128 MiB, with 2 to 129 entries along a cube's axis and
 * up to 65,536 in 1D, and keeps them as floats.
 *
 * It knows `TITLE`, `LUT_1D_SIZE`, `LUT_3D_SIZE`, `DOMAIN_MIN`, `DOMAIN_MAX`, `LUT_1D_INPUT_RANGE`,
 * `LUT_3D_INPUT_RANGE`, `LUT_IN_VIDEO_RANGE` and `LUT_OUT_VIDEO_RANGE`, in either case. Line endings, a UTF-8
 * byte-order mark, `#` comments, tabs and blank lines make no difference. Colours outside the domain take its edge.
 *
 * @throws `INVALID_TABLE`, naming the line, for other keywords, decimal commas, and too few or too many rows.
 */
export function parseCube(file: string | ArrayBuffer | ArrayBufferView): ColorTable {
  const reader = new CubeReader();
  // One line at a time, so that a wrong file is refused at its first line. `trim` also drops a byte-order mark.
  for (const [, line] of textOf(file).matchAll(/(?!$)([^\r\n]*)(?:\r?\n|\r|$)/g)) reader.read(line!.trim());
  return reader.finish();
}

function textOf(file: string | ArrayBuffer | ArrayBufferView): string {
  const isText = typeof file === 'string';
  if (!(isText || file instanceof ArrayBuffer || ArrayBuffer.isView(file)))
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `parseCube was given ${show(file)}. Pass the file's text or bytes.`,
    );
  if ((isText ? file.length : file.byteLength) > MAX_LENGTH)
    throw new FramepipeError(
      'TOO_LARGE',
      `The .cube file is over ${MAX_LENGTH / 2 ** 20} MiB. Export a smaller size.`,
    );
  return isText ? file : new TextDecoder().decode(file);
}

/** A domain, with the line that last changed it. */
interface Declared {
  readonly domain: Domain;
  readonly line: number;
}

class CubeReader {
  private line = 0;
  private rows = 0;
  private title?: string;
  private curves?: Curves;
  private cube?: FloatCube;
  /** `first` is Adobe's `DOMAIN_MIN` and `DOMAIN_MAX`, which belong to whichever table comes first. */
  private readonly domains: Partial<Record<'first' | '1D' | '3D', Declared>> = {};
  private readonly videoRange = { IN: false, OUT: false };

  read(line: string): void {
    this.line++;
    const content = line.replace(/#.*/s, '').trimEnd();
    if (!content) return;
    const fields = content.split(/\s+/, 5);
    const [first] = fields as [string];
    if (content.includes('\0')) this.refuse('is not UTF-8 text. Save the file as UTF-8');
    if (/^[\d.+-]|^(nan|inf)/i.test(first)) this.addRow(fields);
    else if (/^title\b/i.test(first)) this.title = /"(.*)"/.exec(line)?.[1] ?? line.slice(5).trim();
    else this.declare(first, fields.slice(1));
  }

  finish(): ColorTable {
    const { curves, cube, rows, wantedRows } = this;
    if (!wantedRows)
      this.refuse("is its last, and no LUT_3D_SIZE or LUT_1D_SIZE came before. Pass a LUT's contents");
    if (rows < wantedRows)
      this.refuse(
        `is its last, after ${rows} of the ${wantedRows} rows of ${this.sizes}. Get the whole file`,
      );
    if (this.videoRange.OUT) {
      const { texels } = (cube ?? curves)!;
      texels.forEach((level, at) => (texels[at] = fromVideoRange(level)));
    }
    const tables = {
      shaper: curves && { curves, domain: this.domainOf('1D', true) },
      cube: cube && {
        entries: cube.texels,
        layout: cube.cube,
        domain: this.domainOf('3D', !curves),
      },
    };
    return new ColorTable(tables, this.title);
  }

  private get wantedRows(): number {
    return (this.curves?.entries ?? 0) + (this.cube?.cube.side ?? 0) ** 3;
  }

  private get sizes(): string {
    const { curves, cube } = this;
    const sizes = [curves && `LUT_1D_SIZE ${curves.entries}`, cube && `LUT_3D_SIZE ${cube.cube.side}`];
    return sizes.filter(Boolean).join(' and ');
  }

  private domainOf(kind: '1D' | '3D', isFirst: boolean): Domain {
    const declared = this.domains[kind] ?? (isFirst ? this.domains.first : undefined);
    const [min, max] = declared?.domain ?? UNIT_DOMAIN;
    if (min.some((low, channel) => max[channel]! - low < 1e-9))
      this.refuse(
        `makes the domain ${show(min)} to ${show(max)}. Put each minimum below its maximum`,
        declared!.line,
      );
    const widen = ([red, green, blue]: Rgb): Rgb => [
      fromVideoRange(red),
      fromVideoRange(green),
      fromVideoRange(blue),
    ];
    return isFirst && this.videoRange.IN ? [widen(min), widen(max)] : [min, max];
  }

  private declare(keyword: string, fields: string[]): void {
    const { domains, line } = this;
    const name = keyword.toUpperCase();
    const [min, max] = domains.first?.domain ?? UNIT_DOMAIN;
    switch (name) {
      case 'LUT_1D_SIZE':
        this.curves = new Curves(this.size(name, fields, MAX_CURVE_ENTRIES, this.curves));
        break;
      case 'LUT_3D_SIZE':
        this.cube = new FloatCube(this.size(name, fields, MAX_FLOAT_SIDE, this.cube));
        break;
      case 'DOMAIN_MIN':
        domains.first = { domain: [this.color(fields), max], line };
        break;
      case 'DOMAIN_MAX':
        domains.first = { domain: [min, this.color(fields)], line };
        break;
      case 'LUT_1D_INPUT_RANGE':
      case 'LUT_3D_INPUT_RANGE': {
        const [low, high] = this.numbers(fields, 2).map((end): Rgb => [end, end, end]);
        domains[name.includes('1D') ? '1D' : '3D'] = { domain: [low!, high!], line };
        break;
      }
      case 'LUT_IN_VIDEO_RANGE':
      case 'LUT_OUT_VIDEO_RANGE':
        this.videoRange[name.includes('OUT') ? 'OUT' : 'IN'] = true;
        break;
      default:
        this.refuse(
          `starts with ${show(keyword)}, which is no known keyword. If it is a comment, put # before it`,
        );
    }
  }

  private size(keyword: string, fields: string[], most: number, earlier: unknown): number {
    const [size] = this.numbers(fields, 1) as [number];
    if (earlier) this.refuse(`gives ${keyword} again. Keep one table in a file`);
    if (this.rows) this.refuse(`gives ${keyword} too late. Put it above the rows`);
    if (!Number.isInteger(size) || size < 2 || size > most)
      this.refuse(`gives ${keyword} ${size}. Export a whole size from 2 to ${most}`);
    return size;
  }

  private addRow(fields: string[]): void {
    const { curves, cube, rows, wantedRows } = this;
    if (!wantedRows)
      this.refuse('has numbers before any LUT_3D_SIZE or LUT_1D_SIZE. Put that line above them');
    if (rows === wantedRows)
      this.refuse(`is past the ${rows} rows of ${this.sizes}. Correct the size, or remove the extra rows`);
    const inCube = rows - (curves?.entries ?? 0);
    if (inCube < 0) curves!.set(rows, this.color(fields));
    else cube!.set(inCube, this.color(fields));
    this.rows++;
  }

  private color(fields: string[]): Rgb {
    return this.numbers(fields, 3) as [number, number, number];
  }

  private numbers(fields: string[], count: number): number[] {
    const values = fields.map((field) => (NUMBER.test(field) ? Number(field) : NaN));
    if (values.length === count && values.every((value) => Number.isFinite(Math.fround(value))))
      return values;
    const wanted =
      count > 1 ? `${count} finite numbers, with decimal points and spaces between them` : 'one number';
    this.refuse(`has ${show(fields.join(' '))}. It must have ${wanted}`);
  }

  private refuse(problem: string, line = Math.max(this.line, 1)): never {
    throw new FramepipeError('INVALID_TABLE', `Line ${line} of the .cube file ${problem}.`);
  }
}
