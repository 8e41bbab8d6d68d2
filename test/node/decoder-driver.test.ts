// The driver, over decoders that behave as browsers' do.
import { describe, expect, test } from 'vitest';
import { Refusal } from '../../src/media/decode/decoder-errors.js';
import { DecoderDriver } from '../../src/media/decode/driver.js';
import { describeStream } from '../../src/media/decode/stream.js';
import { upTo } from '../support/numbered.js';
import { nextTask } from '../support/waiting.js';

/** Pictures in decode order, each as its place in presentation order. */
const PYRAMID = [0, 4, 2, 1, 3, 8, 6, 5, 7, 10, 9];

const formatOf = (config, colorSpace = {}) =>
  describeStream({
    config: { codec: 'avc1.64001f', ...config },
    tags: colorSpace,
    presentation: { colorSpace },
  });

/** It holds `depth` frames back, and gives up the least by `rank`. A frame's one sample is its picture. */
function decoderThat({ rank = ({ data }) => data[0], depth = 2, loses = [], extra = {} } = {}) {
  return class {
    static isConfigSupported = () => ({ supported: true });
    held = [];
    constructor(callbacks) {
      Object.assign(this, callbacks);
    }
    configure() {}
    decode(packet) {
      if (!loses.includes(packet.data[0])) this.held.push(packet);
      this.giveUp(depth);
    }
    flush() {
      this.giveUp(0);
    }
    close() {}
    giveUp(keep) {
      this.held.sort((a, b) => rank(a) - rank(b));
      for (const { data, timestamp } of this.held.splice(0, this.held.length - keep))
        this.output({ format: 'GREY', codedWidth: 1, codedHeight: 1, timestamp, data, ...extra });
    }
  };
}

async function run(classes, timingOf = (picture) => ({ timestamp: picture }), format = formatOf()) {
  const [frames, failures] = [[], []];
  const driver = new DecoderDriver(
    { decoders: classes.map((Class) => () => Class), importerFor: () => undefined },
    { frame: (frame) => frames.push(frame), failed: (cause) => failures.push(cause) },
  );
  for (const [at, picture] of PYRAMID.entries())
    await driver.decode({
      format,
      type: at ? 'delta' : 'key',
      data: Uint8Array.of(picture),
      ...timingOf(picture, at),
    });
  await driver.flush();
  const taken = await Promise.all(frames.map((frame) => frame.take()));
  return {
    pictures: taken.map(({ pixels }) => pixels[0]),
    times: frames.map(({ timestamp }) => timestamp),
    taken,
    failures,
  };
}

describe('frames come in presentation order, with their times', () => {
  const bySubmittedTime = decoderThat({ rank: ({ timestamp }) => timestamp });

  test.for([
    ['from a decoder that sorts as the stream says', decoderThat(), undefined],
    ['from one that does not sort', decoderThat({ depth: 0 }), undefined],
    ['where timestamps are in decode order', decoderThat(), (_, at) => ({ timestamp: at })],
    [
      'from one that sorts by timestamps, which are times of arrival',
      bySubmittedTime,
      (order, at) => ({ timestamp: at, order }),
    ],
  ])('%s', async ([, Class, timingOf]) => {
    expect(await run([Class], timingOf)).toMatchObject({ pictures: upTo(11), times: upTo(11), failures: [] });
  });

  test('where time starts afresh with no flush, as at the end of a lap', async () => {
    const timingOf = (order, at) => ({ timestamp: at < 5 ? at + 100 : at, order, isDiscontinuous: at === 5 });
    expect(await run([bySubmittedTime], timingOf)).toMatchObject({
      pictures: upTo(11),
      times: upTo(11).map((at) => (at < 5 ? at + 100 : at)),
    });
  });

  test('where all timestamps are the same', async () => {
    expect((await run([decoderThat()], () => ({ timestamp: -5 }))).pictures).toEqual(upTo(11));
  });

  test('a packet that gives no frame moves no other', async () => {
    const kept = upTo(11).filter((picture) => picture !== 3);
    expect(await run([decoderThat({ loses: [3] })])).toMatchObject({ pictures: kept, times: kept });
  });
});

describe('a decoder that fails before its first frame gives way, and no packet is lost', () => {
  const Good = decoderThat();
  const late = (name) =>
    class extends Good {
      async decode({ data }) {
        await nextTask();
        if (data[0] === 1) this.error(new DOMException('', name));
      }
    };
  const REFUSERS = {
    'it does not claim the stream': class extends Good {
      static isConfigSupported = () => ({ supported: false });
    },
    'it throws when configured': class extends Good {
      configure() {
        throw new TypeError('Unknown codec.');
      }
    },
    'it gives nothing': decoderThat({ loses: PYRAMID }),
    ...Object.fromEntries(
      ['OperationError', 'QuotaExceededError', 'EncodingError'].map((name) => [name, late(name)]),
    ),
  };

  test.for(Object.keys(REFUSERS))('%s', async (how) => {
    const Refuser = REFUSERS[how];
    expect(await run([Refuser, Refuser, Good])).toMatchObject({ pictures: upTo(11), failures: [] });
    expect(await run([Refuser])).toMatchObject({ pictures: [], failures: [expect.any(Refusal)] });
  });
});

test("planes are read by the frame's range where it was stretched, and always by the stream's matrix", async () => {
  const Apple = decoderThat({ extra: { colorSpace: { fullRange: true, matrix: 'bt709' } } });
  const { taken } = await run([Apple], undefined, formatOf({}, { fullRange: false, matrix: 'smpte170m' }));
  expect(taken[0].init.colorSpace).toEqual({ fullRange: true, matrix: 'smpte170m' });
});
