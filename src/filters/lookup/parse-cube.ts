import { FramepipeError, show } from '../../base/errors.js';
import { ColorTable, FloatCube, MAX_FLOAT_SIDE } from './color-table.js';
import { UNIT_DOMAIN, type Rgb } from './grade.js';

/** Room for the largest cube at 60 characters a row. */
const MAX_LENGTH = 128 * 2 ** 20;

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/**
 * Reads a 3D LUT in the `.cube` format of Adobe and DaVinci Resolve, from its text or its bytes. It takes files of
 * up to 128 MiB, with 2 to 129 entries along an axis, and keeps them as floats.
 *
 * It knows `TITLE`, `LUT_3D_SIZE`, `DOMAIN_MIN`, `DOMAIN_MAX` and `LUT_3D_INPUT_RANGE`, in either case. Line
 * endings, a UTF-8 byte-order mark, `#` comments, tabs and blank lines make no difference. Colours outside the
 * domain take its edge.
 *
 * @throws `INVALID_TABLE`, naming the line, for 1D LUTs and shapers, other keywords, decimal commas, and too few
 * or too many rows.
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

class CubeReader {
  private line = 0;
  private rows = 0;
  private title?: string;
  private min = UNIT_DOMAIN[0];
  private max = UNIT_DOMAIN[1];
  private domainLine = 0;
  private table?: FloatCube;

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
    const { table, rows, min, max } = this;
    if (!table) this.refuse("is its last, and no LUT_3D_SIZE came before. Pass a 3D LUT's contents");
    const { side } = table.cube;
    if (rows < side ** 3)
      this.refuse(
        `is its last, after ${rows} of the ${side ** 3} rows of LUT_3D_SIZE ${side}. Get the whole file`,
      );
    if (min.some((low, channel) => max[channel]! - low < 1e-9))
      this.refuse(
        `makes the domain ${show(min)} to ${show(max)}. Put each minimum below its maximum`,
        this.domainLine,
      );
    return new ColorTable(table.texels, table.cube, [min, max], this.title);
  }

  private declare(keyword: string, fields: string[]): void {
    const name = keyword.toUpperCase();
    if (name === 'LUT_3D_SIZE') return this.setSize(this.numbers(fields, 1)[0]!);
    if (name === 'LUT_1D_SIZE') this.refuse('starts a 1D LUT or a shaper. Export a plain 3D LUT');
    this.domainLine = this.line;
    if (name === 'DOMAIN_MIN') this.min = this.color(fields);
    else if (name === 'DOMAIN_MAX') this.max = this.color(fields);
    else if (name === 'LUT_3D_INPUT_RANGE') {
      const [low, high] = this.numbers(fields, 2) as [number, number];
      this.min = [low, low, low];
      this.max = [high, high, high];
    } else
      this.refuse(
        `starts with ${show(keyword)}, which is no known keyword. If it is a comment, put # before it`,
      );
  }

  private setSize(side: number): void {
    if (this.table) this.refuse('gives LUT_3D_SIZE again. Keep one table in a file');
    if (!Number.isInteger(side) || side < 2 || side > MAX_FLOAT_SIDE)
      this.refuse(`gives LUT_3D_SIZE ${side}. Export a whole size from 2 to ${MAX_FLOAT_SIDE}`);
    this.table = new FloatCube(side);
  }

  private addRow(fields: string[]): void {
    if (!this.table) this.refuse('has numbers before any LUT_3D_SIZE. Put that line above them');
    const { cube } = this.table;
    if (this.rows === cube.side ** 3)
      this.refuse(
        `is past the ${this.rows} rows of LUT_3D_SIZE ${cube.side}. Correct the size, or remove the extra rows`,
      );
    this.table.set(this.rows++, this.color(fields));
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
