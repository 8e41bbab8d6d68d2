import { capture, Captions, parseCaptions, TextSource } from 'framepipe';
import { describe, expect, it } from 'vitest';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { checkText } from '../support/text-checks.js';

checkText(setUp);

it('names a font file that is not there', async () => {
  const { context, errors } = await setUp();
  const text = new TextSource({ context, text: 'a', fonts: [{ family: 'A', source: 'no/such.ttf' }] });
  await expectError(() => capture(text), 'LOAD_FAILED', /fonts\[0\]\.source did not load\. no\/such\.ttf/);
  expect(errors.splice(0)).toHaveLength(1);
});

describe('captions', () => {
  const CUES = [
    { start: 1, end: 2.5, text: 'Café & tea\nfor two' },
    { start: 3, end: 4, text: '42' },
    { start: 3661.007, end: 3662, text: '1 < 2 --> 好' },
  ];
  const SRT = `1
00:00:01,000 --> 00:00:02,500
Café & tea
for two

2
00:00:03,000 --> 00:00:04,000
42

3
01:01:01,007 --> 01:01:02,000
1 < 2 --> 好
`;
  const VTT = `WEBVTT - A title
Kind: captions

STYLE
::cue { color: red }

NOTE a note
of two lines

intro
00:01.000 --> 00:02.500 line:0 align:start
<v Ada Lovelace>Caf&#233; &amp; <c.loud>tea</c>
for <00:02.000>two

NOTE another

00:03.000 --> 00:04.000
 
42

3
01:01:01.007 --> 01:01:02.000
1 &lt; 2 --&gt; <ruby>好<rt>hǎo</rt></ruby>
`;
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const cuesIn = async (file, options?) =>
    (await Captions.load(new Blob([file]), { context: (await setUp()).context, ...options })).cues;

  it.each(
    Object.entries({
      SRT,
      VTT,
      'a byte order mark and CRLF': `\ufeff${VTT.replaceAll('\n', '\r\n')}`,
      'CR alone': SRT.replaceAll('\n', '\r'),
      'CR CR LF': SRT.replaceAll('\n', '\r\r\n'),
      'UTF-16': utf16(SRT),
      'big-endian UTF-16': utf16(VTT).swap16(),
      'double spacing': SRT.replaceAll('\n', '\n\n'),
      'no blank lines': SRT.replaceAll('\n\n', '\n'),
      'no numbers': SRT.replace(/^\d\n/gm, ''),
      'trailing spaces and Ctrl-Z': `\n\n${SRT.replaceAll('\n', ' \t\n')}\x1a`,
      'full stops and short times': SRT.replaceAll(',', '.').replace('00:00:02.500', '0:0:2.5'),
      'short arrows and positions': SRT.replace(' --> ', '->').replace('04,000', '04,000 X1:1 X2:2'),
      tags: SRT.replace('Café', '{\\an8}<font color="#fff"><I>Café</I></font>'),
      'cues out of order': SRT.split('\n\n').reverse().join('\n\n'),
    }),
  )('are read with %s', async (_, file) => expect(await cuesIn(file)).toEqual(CUES));

  it('in a legacy encoding are refused until it is named', async () => {
    const file = Buffer.from(SRT.split('\n\n')[0], 'latin1');
    await expectError(() => cuesIn(file), 'DECODE_FAILED', /not text in utf-8.*encoding/);
    expect(await cuesIn(file, { encoding: 'windows-1252' })).toEqual(CUES.slice(0, 1));
  });

  it.each([
    [SRT.replace('00:00:04,000', '00:00:0x'), /Line 7 .* Write its times/],
    [SRT.replace('00:00:04', '00:00:02'), /Line 7 .* ends before it starts/],
    [SRT.replace('03,000', '03:12'), /Line 7 .* count frames/],
    ['', /empty file/],
    ['<!doctype html>', /Use SRT or WebVTT/],
  ])('with a fault name its line: %#', (file, message) =>
    expectError(() => parseCaptions(file), 'DECODE_FAILED', message),
  );

  it('follow anything with a time, after a delay', async () => {
    const { context } = await setUp();
    const follow = { time: 0 };
    const captions = new Captions({ context, cues: CUES, follow, delay: 1 });
    const textAt = (time) => ((follow.time = time), context.render(), captions.params.text);
    expect([1, 2, 4.5, 5].map(textAt)).toEqual(['', CUES[0].text, '42', '']);
  });
});
