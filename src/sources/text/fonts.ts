import { coded, FramepipeError, show } from '../../base/errors.js';
import type { AnyCanvas2D } from '../../base/canvas.js';
import type { Context } from '../../core/index.js';
import { BROWSER_TEXT, type TextPlatform } from '../../media/text-platform.js';
import type { TextParams } from './options.js';

const GENERIC =
  /^(serif|sans-serif|monospace|cursive|fantasy|system-ui|ui-[a-z-]+|math|emoji|fangsong|-apple-system)$/i;

export function platformOf({ adapters }: Context): TextPlatform {
  return adapters.textPlatform?.() ?? BROWSER_TEXT;
}

const rulers = new WeakMap<TextPlatform, AnyCanvas2D>();

/** A canvas to measure with, which all text shares. */
export function rulerFor(platform: TextPlatform, font?: string): AnyCanvas2D {
  let ruler = rulers.get(platform);
  if (!ruler) rulers.set(platform, (ruler = platform.createCanvas([1, 1])));
  if (font) ruler.font = font;
  return ruler;
}

/** The names in a CSS list of families, with no quotes. */
export function familiesOf({ fontFamily, fonts }: Pick<TextParams, 'fontFamily' | 'fonts'>): string[] {
  if (fontFamily === undefined) return [...new Set(fonts.map(({ family }) => family)), 'sans-serif'];
  const names = fontFamily.match(/"[^"]*"|'[^']*'|[^,\s][^,]*/g) ?? [];
  return names.map((name) => name.trim().replace(/^(["'])(.*)\1$/s, '$2'));
}

/** A canvas keeps its last font if it cannot parse a new one, as with `Source Sans 3` unquoted. */
function quoted(family: string): string {
  return GENERIC.test(family) ? family : `"${family.replace(/["\\\p{Cc}]/gu, '')}"`;
}

/** As a canvas takes it. */
export function fontOf(
  { fontStyle, fontWeight, fontSize }: Pick<TextParams, 'fontStyle' | 'fontWeight' | 'fontSize'>,
  families: readonly string[],
): string {
  const weight = typeof fontWeight === 'number' ? Math.round(fontWeight) : fontWeight;
  return `${fontStyle} ${weight} ${fontSize}px ${[...families.map(quoted), 'sans-serif'].join(', ')}`;
}

/** Throws unless one of the families is there. No platform lists its fonts, but a missing one changes no width. */
export function checkFamilies(
  owner: string,
  platform: TextPlatform,
  families: readonly string[],
  text: string,
): void {
  const widthIn = (list: string): number =>
    rulerFor(platform, `72px ${list}`).measureText(`mW1i ${text.slice(0, 50)}`).width;
  const isThere = (family: string): boolean =>
    GENERIC.test(family) ||
    platform.declares(family) ||
    ['monospace', 'serif'].some((other) => widthIn(`${quoted(family)}, ${other}`) !== widthIn(other));
  if (families.some(isThere)) return;
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `${owner}'s fontFamily is ${show(families.join(', '))}, and there is no such font here. Give its file in { fonts }, or end the list with sans-serif.`,
  );
}

/** Waits for the page's own `@font-face` rules. Nothing if they are loaded. */
export function loadPageFonts(
  owner: string,
  platform: TextPlatform,
  font: string,
  text: string,
): Promise<unknown> | undefined {
  return platform.loadFonts(font, text || ' ')?.catch((cause: unknown) => {
    throw coded(
      cause,
      'LOAD_FAILED',
      `A font of ${owner}'s fontFamily did not load. Check its @font-face rule.`,
    );
  });
}
