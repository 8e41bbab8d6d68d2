import { MAX_SIDE, type Color } from '../../base/geometry.js';
import { checkOptions, numberList, type Params, type ParamSpecs } from '../../base/params.js';
import { isFileInput, type FileInput } from '../../media/bytes/whole-file.js';

/** A font in a file: TrueType, OpenType, WOFF or WOFF2. */
export interface FontFile {
  /** Its name in `fontFamily`, for this source alone. */
  readonly family: string;
  /** A URL (in Node, a path), or the file's bytes. */
  readonly source: FileInput;
  /** As in `@font-face`: `700`, or `'100 900'` for a variable font. */
  readonly weight?: number | string;
  readonly style?: 'normal' | 'italic';
}

/** How text looks. Lengths are in pixels. A colour is sRGB: numbers from 0 to 1, or a string as in CSS. */
export interface TextStyleOptions {
  /** A list, as in CSS. Default: the families in `fonts`, and then `sans-serif`. */
  fontFamily?: string;
  /** Files to load first. */
  fonts?: readonly FontFile[];
  /** Default 48. */
  fontSize?: number;
  /** From 1 to 1000. Default `normal`, which is 400. */
  fontWeight?: number | 'normal' | 'bold';
  fontStyle?: 'normal' | 'italic';
  /** Default white. */
  color?: Color | string;
  /** How far an outline reaches beyond the letters. Default 0. */
  strokeWidth?: number;
  /** Default black. */
  strokeColor?: Color | string;
  /** There is a shadow if it has a blur or an offset. Default black. */
  shadowColor?: Color | string;
  /** As in CSS's `text-shadow`. */
  shadowBlur?: number;
  /** To the right and down. */
  shadowOffset?: readonly [number, number];
  /** Fills the box. Default none. */
  background?: Color | string;
  /** Of the background. */
  cornerRadius?: number;
  /** Between the text and the edges of its box: one length, or `[across, down]`. It grows to hold a stroke and a shadow. */
  padding?: number | readonly [number, number];
  /** Of the box, in which lines wrap. Default: what the text needs. */
  width?: number;
  /** Of the box. What overflows it is cut off. Default: what the text needs. */
  height?: number;
  /** Lines wrap to keep the box within this, and it is narrower if they are. */
  maxWidth?: number;
  /** With false, lines break only where the text has a line break, and are squeezed to fit. Default true. */
  wrap?: boolean;
  /** Default `start`, which is the right for right-to-left text. */
  textAlign?: 'start' | 'end' | 'left' | 'center' | 'right';
  /** In a box with a `height`. Default `top`. */
  verticalAlign?: 'top' | 'middle' | 'bottom';
  /** From one baseline to the next, as a multiple of `fontSize`. Default 1.25. */
  lineHeight?: number;
  /** Default `auto`: each paragraph has that of its first letter. */
  direction?: 'auto' | 'ltr' | 'rtl';
}

const STRING = {
  type: 'custom',
  default: undefined,
  expected: 'a string',
  check: (value: unknown) => (typeof value === 'string' ? value : undefined),
} as const;

const FONT_STYLES = ['normal', 'italic'] as const;
const MAX_FONT_FILES = 64;

const FONT_FILE = {
  family: STRING,
  source: {
    type: 'custom',
    default: undefined,
    expected: 'a URL, a path, a Blob or bytes',
    check: (value: unknown) => (isFileInput(value) ? value : undefined),
  },
  weight: {
    type: 'custom',
    default: undefined,
    expected: "a weight such as 700, or a range such as '100 900'",
    check: (value: unknown) =>
      ['number', 'string'].includes(typeof value) && /^(normal|bold|\d+( \d+)?)$/.test(String(value))
        ? value
        : undefined,
  },
  style: { type: 'choice', options: FONT_STYLES, default: undefined },
} as const satisfies ParamSpecs;

function checkFontFiles(value: unknown): readonly FontFile[] | undefined {
  if (!Array.isArray(value) || value.length > MAX_FONT_FILES) return;
  const files = Array.from(value, (file, index) => checkOptions(`fonts[${index}]`, FONT_FILE, file));
  return files.every(({ family, source }) => family && source)
    ? Object.freeze(files as FontFile[])
    : undefined;
}

const paint = <Default extends Color | undefined>(fallback: Default) =>
  ({
    type: 'custom',
    default: fallback,
    expected:
      "a CSS colour such as '#fc0', or [red, green, blue] or [red, green, blue, alpha], each from 0 to 1",
    check: (value: unknown) =>
      typeof value === 'string' ? value : (numberList(value, 3, 4) as Color | undefined),
  }) as const;

const LENGTH = { type: 'number', default: 0, limits: [0, 4096] } as const;
const SIDE = { type: 'integer', default: undefined, limits: [1, MAX_SIDE] } as const;

export const TEXT_PARAMS = {
  text: { ...STRING, default: '' },
  fontFamily: STRING,
  fonts: {
    type: 'custom',
    default: [] as readonly FontFile[],
    expected: `a list of at most ${MAX_FONT_FILES} { family, source }`,
    check: checkFontFiles,
  },
  fontSize: { type: 'number', default: 48, limits: [1, 4096] },
  fontWeight: {
    type: 'custom',
    default: 'normal',
    expected: "'normal', 'bold' or a number from 1 to 1000",
    check: (value: unknown) =>
      value === 'normal' || value === 'bold' || (typeof value === 'number' && value >= 1 && value <= 1000)
        ? value
        : undefined,
  },
  fontStyle: { type: 'choice', options: FONT_STYLES, default: 'normal' },
  color: paint([1, 1, 1] as Color),
  strokeWidth: LENGTH,
  strokeColor: paint([0, 0, 0] as Color),
  shadowColor: paint([0, 0, 0] as Color),
  shadowBlur: LENGTH,
  shadowOffset: { type: 'point', default: [0, 0] },
  background: paint(undefined),
  cornerRadius: { ...LENGTH, limits: [0, Infinity] },
  padding: {
    type: 'custom',
    default: 0,
    expected: 'a number of pixels, or [across, down]',
    check(value: unknown): TextStyleOptions['padding'] {
      const sides = numberList(typeof value === 'number' ? [value, value] : value, 2);
      if (!sides?.every((side) => side >= 0)) return;
      return typeof value === 'number' ? value : [sides[0]!, sides[1]!];
    },
  },
  width: SIDE,
  height: SIDE,
  maxWidth: { ...SIDE, type: 'number' },
  wrap: { type: 'boolean', default: true },
  textAlign: { type: 'choice', options: ['start', 'end', 'left', 'center', 'right'], default: 'start' },
  verticalAlign: { type: 'choice', options: ['top', 'middle', 'bottom'], default: 'top' },
  lineHeight: { type: 'number', default: 1.25, limits: [0, 100] },
  direction: { type: 'choice', options: ['auto', 'ltr', 'rtl'], default: 'auto' },
} as const satisfies ParamSpecs;

/** A text source's settings, with every default filled in. */
export type TextParams = Params<typeof TEXT_PARAMS>;

export const PAINTS = ['color', 'strokeColor', 'shadowColor', 'background'] as const;
