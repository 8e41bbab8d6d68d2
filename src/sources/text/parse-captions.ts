// SubRip and WebVTT, which differ in little that plain text needs.
import { FramepipeError, show } from '../../base/errors.js';

/** Some text, and when it is on show, in seconds. */
export interface Cue {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

const TIME = String.raw`(?:(\d+):)?(\d+):(\d+)(?:[.,:](\d+))?`;
const TIMING = new RegExp(String.raw`^${TIME}\s*(?:[-–—]+ ?>|→)\s*${TIME}(?:\s|$)`);
/** What was meant as a timing, whether or not it is one. */
const LIKE_TIMING = /^-?\d[\d:.,]*\s*-->|^\d+:\d+:\d[\d.,]*\s*\W{1,4}\s*\d+:\d+:\d/;

/** SubRip has a few tags, and any other `<` is text. Its editors also write those of SubStation Alpha. */
const SRT_MARKUP = /<\/?(?:[bius]|font(?:\s[^<>]*)?)>|\{\\[^{}]*\}|\{\/?[biu]\}/gi;
const VTT_MARKUP = /<rt>[^<]*|<\/?[a-z\d][^<>]*>/gi;
const ENTITIES = new Map(
  Object.entries({
    amp: '&',
    lt: '<',
    gt: '>',
    quot: '"',
    apos: "'",
    nbsp: '\u00a0',
    lrm: '\u200e',
    rlm: '\u200f',
  }),
);

/** The cues of an SRT or WebVTT file, in order of their start. Tags and positions are left out. */
export function parseCaptions(file: string): Cue[] {
  if (typeof file !== 'string')
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `parseCaptions was given ${show(file)}. Pass a file's text.`,
    );
  // A DOS editor ends a file with Ctrl-Z. `trim` takes a byte order mark too.
  const lines = file.split(/\r*\n|\r/).map((line) => line.replaceAll('\x1a', '').trim());
  const isVtt = /^WEBVTT/i.test(lines.find(Boolean) ?? '');
  const timings = lines.flatMap((line, index) =>
    TIMING.test(line) || LIKE_TIMING.test(line) ? [index] : [],
  );
  if (!timings.length && !isVtt)
    throw new FramepipeError(
      'DECODE_FAILED',
      `The captions ${lines.some(Boolean) ? 'have no line such as 00:00:01,000 --> 00:00:02,000' : 'are an empty file'}. Use SRT or WebVTT.`,
    );

  const cues = timings.map((at, index): Cue => {
    const next = timings[index + 1];
    const body = lines.slice(at + 1, next);
    const text = isVtt ? vttText(body) : srtText(body, next !== undefined);
    return { ...timesOf(lines[at]!, at + 1), text };
  });
  return cues.filter(({ text }) => text).sort((a, b) => a.start - b.start);
}

function timesOf(line: string, number: number): Omit<Cue, 'text'> {
  const refuse = (problem: string): never => {
    throw new FramepipeError('DECODE_FAILED', `Line ${number} of the captions is ${show(line)}. ${problem}.`);
  };
  const parts = TIMING.exec(line) ?? refuse('Write its times as 00:00:01,000 --> 00:00:02,000');
  const timeAt = (first: number): number => {
    const [hours = '0', minutes, seconds, fraction = '0'] = parts.slice(first, first + 4);
    if (/^\d+:\d+:\d+:\d\d\b/.test(line))
      refuse('Its times count frames, at a rate that it does not give. Export it with milliseconds');
    return Number(`${3600 * Number(hours) + 60 * Number(minutes) + Number(seconds)}.${fraction}`);
  };
  const [start, end] = [timeAt(1), timeAt(5)];
  return end < start ? refuse('It ends before it starts') : { start, end };
}

/** All up to the next cue's number. People leave blank lines within a cue, and leave them out between cues. */
function srtText(body: readonly string[], hasNext: boolean): string {
  const lines = body.filter(Boolean);
  // A number before a blank line is the cue's own text, unless the whole file is double-spaced.
  const isNumbered = hasNext && /^\d+$/.test(lines.at(-1) ?? '') && (body.at(-1) || !body[0]);
  if (isNumbered) lines.pop();
  return plain(lines.join('\n').replace(SRT_MARKUP, '').replace(/\\N/g, '\n'));
}

/** Up to the first blank line. What follows is a note, a style or the next cue's name. */
function vttText(body: readonly string[]): string {
  // YouTube begins a cue with a line of one space.
  const start =
    body[0] === '' && body[1] && !body[2] && body.length > 2 && !/^(NOTE|STYLE)\b/.test(body[1]) ? 1 : 0;
  const end = body.indexOf('', start);
  return plain(
    body
      .slice(start, end < 0 ? undefined : end)
      .join('\n')
      .replace(/<br\s*\/?>/gi, '\n')
      .replace(VTT_MARKUP, ''),
  );
}

function plain(text: string): string {
  const decoded = text
    .replace(/<br\s*\/?>/gi, '\n')
    .replace(/&(?:(\w+)|#(\d+|x[\da-f]+));/gi, (whole, name?: string, digits?: string) => {
      const code = Number(`0${digits}`);
      return name ? (ENTITIES.get(name) ?? whole) : code <= 0x10ffff ? String.fromCodePoint(code) : whole;
    });
  return decoded.trim();
}

/** A file with a byte order mark says what it is in. Any other must be in `encoding`. */
export function decodeCaptions(name: string, bytes: Uint8Array, encoding: string): string {
  const mark = (bytes[0]! << 8) | bytes[1]!;
  const label = { 0xfffe: 'utf-16le', 0xfeff: 'utf-16be', 0xefbb: 'utf-8' }[mark] ?? encoding;
  try {
    return new TextDecoder(label, { fatal: true }).decode(bytes);
  } catch (cause) {
    const message = `${name} is not text in ${label}. Save it as UTF-8, or give its { encoding }, such as 'windows-1252' or 'gbk'.`;
    throw new FramepipeError('DECODE_FAILED', message, { cause });
  }
}
