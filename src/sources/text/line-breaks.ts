// Where a line may break. It follows Unicode's rules in what captions and titles meet.

/** A flag, or a letter or emoji with its marks and what is joined to it. Firefox has had a segmenter only since 125. */
const CHARACTER = /\p{RI}{2}|[^](?:[\p{M}\p{EMod}\u{e0020}-\u{e007f}]|\u200d[^]?)*/gu;

/** Any but those that must not break. */
const SPACE = /^[^\S\u00a0\u2007\u202f\ufeff]|^\u200b/;
const DASH = /^[-‐–—]/;
/** A line may break on either side of these. Korean has spaces, and breaks at them. */
const IDEOGRAPH = /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Bopomofo}\p{EPres}\uff01-\uff60]/u;
/** Closing marks, small kana and the like. */
const NEVER_FIRST =
  /^[\p{Pe}\p{Pf}!%,.:;?…‥、。，．：；！？％・ー々〻ゝゞヽヾ〜～ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ\u00a0\u2060]/u;
const NEVER_LAST = /^[\p{Ps}\p{Pi}\p{Sc}\u00a0\u2060]/u;
/** These put no spaces between words, so only a dictionary can tell. */
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** As a reader sees them. */
export function charactersOf(text: string): string[] {
  return Intl.Segmenter
    ? Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment)
    : (text.match(CHARACTER) ?? []);
}

/** The pieces of a paragraph between which a line may break. Each has the spaces that follow it. */
function wordsOf(paragraph: string): string[] {
  const segments =
    UNSPACED.test(paragraph) && Intl.Segmenter
      ? new Intl.Segmenter(undefined, { granularity: 'word' }).segment(paragraph)
      : [];
  const wordStarts = new Set(Array.from(segments, ({ index }) => index));
  const words: string[] = [];
  let [before, offset] = ['', 0];
  for (const character of charactersOf(paragraph)) {
    const startsWord = wordStarts.has(offset) && UNSPACED.test(character);
    if (!before || mayBreak(before, character, startsWord)) words.push(character);
    else words[words.length - 1] += character;
    [before, offset] = [character, offset + character.length];
  }
  return words;
}

function mayBreak(before: string, after: string, startsWord: boolean): boolean {
  if (SPACE.test(after) || NEVER_LAST.test(before)) return false;
  if (SPACE.test(before)) return !/^[!?:;»]/.test(after);
  if (NEVER_FIRST.test(after)) return false;
  return (
    startsWord ||
    IDEOGRAPH.test(before) ||
    IDEOGRAPH.test(after) ||
    (DASH.test(before) && /^\p{L}/u.test(after))
  );
}

/** Fills each line in turn. A word that is longer than a line is broken between characters. */
export function wrapped(paragraph: string, width: number, widthOf: (text: string) => number): string[] {
  if (widthOf(paragraph) <= width) return [paragraph];
  const pieces = wordsOf(paragraph).flatMap((word) =>
    widthOf(word.trimEnd()) > width ? charactersOf(word) : word,
  );
  const lines = [''];
  let used = 0;
  for (const piece of pieces) {
    const line = lines.at(-1)!;
    const visible = piece.trimEnd();
    // Pieces measure a little otherwise than their sum, so the whole line is measured, but only near its end.
    if (line && visible && used + widthOf(visible) > 0.9 * width && widthOf(line + visible) > width) {
      lines.push('');
      used = 0;
    }
    lines[lines.length - 1] += piece;
    used += widthOf(piece);
  }
  return lines.map((line) => line.trimEnd());
}
