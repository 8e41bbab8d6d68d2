// The demuxers of live streams agree with ffprobe however their bytes are cut, and meet damage with sane packets or a
// coded error. FUZZ=50 runs fifty times as many.
import { FramepipeError } from 'framepipe';
import { describe, expect, test } from 'vitest';
import { loadDemuxer } from '../../src/media/live/demux/load.js';
import { Packetizer } from '../../src/media/live/demux/packetizer.js';
import { formatAtStart, formatWithin } from '../../src/media/live/demux/sniff.js';
import { expandG711 } from '../../src/media/live/play/sound-decoders.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { random } from '../support/images.js';
import { mutator } from '../support/mutate.js';
import { CONTAINER, flvOf, packetsOf, repeated, streamOf } from '../support/streams.js';

const SCALE = Number(process.env.FUZZ ?? 1);

async function demux(format, bytes, nextLength = () => bytes.length) {
  const [pictures, sounds] = [[], []];
  const output = { picture: (each) => pictures.push(each), sound: (each) => sounds.push(each), warn() {} };
  const demuxer = await loadDemuxer(format, new Packetizer(output));
  for (let at = 0; at < bytes.length;) demuxer.write(bytes.subarray(at, (at += nextLength())));
  demuxer.end?.();
  return { pictures, sounds };
}

const CASES = [
  ['flv', 'h264', 'aac'],
  ['mpegts', 'h264', 'opus'],
  ['mpegts', 'h265', 'aac'],
  ['mpegts', 'h264', 'mp3'],
  ['fmp4', 'h265', 'aac'],
  ['h264', 'h264'],
  ['h265', 'h265'],
];

describe.for(CASES)('%s with %s', ([format, video, sound]) => {
  const file = () => streamOf({ format, video, sound, seconds: 0.6, gop: 5, options: ['-b:a', '32k'] });

  test('is known by its bytes, and gives the packets that ffprobe finds', async () => {
    expect(formatAtStart(file())).toBe(format);
    if (!['flv', 'fmp4'].includes(format)) expect(formatWithin(file().subarray(9))).toBe(format);
    const next = random(3);
    const { pictures, sounds } = await demux(format, file(), () => Math.ceil(next() ** 4 * 300));
    const found = (type) => packetsOf(file()).filter(({ codec_type }) => codec_type === type);
    const expected = found('video');
    expect(pictures.map(({ type }) => type === 'key')).toEqual(
      expected.map(({ flags }) => flags.includes('K')),
    );
    expect(pictures[0].format.config).toMatchObject({ codedWidth: 64, codedHeight: 48 });
    expect(sounds.length).toBe(found('audio').length);
    if (!sound) return;
    const start = pictures[0].time - expected[0].pts_time;
    pictures.forEach(({ time }, index) =>
      expect(time - start).toBeCloseTo(Number(expected[index].pts_time), 3),
    );
  });

  test('survives damage', { timeout: 120_000 * SCALE }, () => expectToSurvive(format, file()));
});

test('Enhanced FLV survives damage', () =>
  expectToSurvive('flv', flvOf(repeated('h265-opus.flv', 1).slice(0, 30))));

async function expectToSurvive(format, file) {
  const damage = mutator(17);
  for (let run = 0; run < 300 * SCALE; run++) {
    const result = await demux(format, damage.bytes(file, run % 2 ? 1500 : Infinity)).catch((error) => {
      if (!(error instanceof FramepipeError)) throw error;
    });
    const { pictures = [], sounds = [] } = result ?? {};
    const rises = (times) =>
      times.every((time, index) => Number.isFinite(time) && !(time <= times[index - 1]));
    expect(rises(pictures.map(({ decodeTime }) => decodeTime)) && rises(sounds.map(({ time }) => time))).toBe(
      true,
    );
    expect(pictures[0]?.type ?? 'key').toBe('key');
  }
}

test.for([
  ['alaw', 'alaw'],
  ['ulaw', 'mulaw'],
])('every %s byte expands as in ffmpeg', ([kind, name]) => {
  const data = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  const expected = ffmpeg([['-f', name, '-ar', '8000', '-i', '-', '-f', 'f32le', 'out']], data);
  const format = { kind, config: { sampleRate: 8000, numberOfChannels: 1 } };
  const [plane] = expandG711({ format, data, time: 0 } as never).channels;
  expect([...plane].map((level) => level + 0)).toEqual([
    ...new Float32Array(new Uint8Array(expected).buffer),
  ]);
});

describe.for([
  ['alaw', 0x90],
  ['ulaw', 0x91],
])('%s sound', ([sound, streamType]) => {
  const file = (options) => streamOf({ sound, seconds: 0.6, ...options });
  async function expectSamples(format, bytes) {
    const { sounds } = await demux(format, bytes);
    const expected = file({ container: ['-map', '1:a', '-f', sound.replace('ulaw', 'mulaw')] });
    expect(sounds[0].format).toMatchObject({
      kind: sound,
      config: { sampleRate: 8000, numberOfChannels: 1 },
    });
    expect(Buffer.concat(sounds.map(({ data }) => data)).equals(expected)).toBe(true);
  }

  test('comes whole from fragments', () =>
    expectSamples('fmp4', file({ container: CONTAINER.fmp4.with(1, 'mov') })));

  test('comes whole from MPEG-TS', () => {
    // ffmpeg calls it private data, on its second stream.
    const bytes = file({ format: 'mpegts' })
      .toString('hex')
      .replaceAll('06e101f0', `${streamType.toString(16)}e101f0`);
    return expectSamples('mpegts', Buffer.from(bytes, 'hex'));
  });
});
