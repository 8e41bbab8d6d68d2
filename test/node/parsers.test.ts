// Each parser gives back what a generated file says, and meets a damaged one with a sane result or a coded error.
// FUZZ=50 npx vitest run parsers runs fifty times as many.
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { FramepipeError, loadPreset, savePreset } from 'framepipe';
import * as filters from 'framepipe/filters';
import { afterEach, describe, expect, test } from 'vitest';
import { pixelOf } from '../../src/filters/lookup/layout.js';
import { examine } from '../../src/media/picture-files/examine.js';
import { exifForExport } from '../../src/media/picture-files/exif.js';
import { createBox } from '../../src/media/mp4/boxes.js';
import { layoutOf } from '../../src/player/formats/layout.js';
import { readEmbedded } from '../../src/player/formats/read-metadata.js';
import { locate } from '../../src/player/locate.js';
import { AnnexBSplitter } from '../../src/media/h265/annex-b-splitter.js';
import { Inspector } from '../../src/media/h265/inspector.js';
import { readRecord, splitPacket, toAnnexB } from '../../src/media/h265/nal-units.js';
import { readSequenceSet } from '../../src/media/h265/parameter-sets.js';
import { annexB } from '../support/clips.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { FRAME, vapJson, withVapBox, yyevaJson } from '../support/gifts.js';
import { setUp } from '../support/headless.js';
import { noise } from '../support/images.js';
import { mutator } from '../support/mutate.js';
import { pictureFile } from '../support/picture-files.js';

const SCALE = Number(process.env.FUZZ ?? 1);
const LONG = { timeout: 120_000 * SCALE };
const holds = (...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 8, numRuns: 100 * SCALE });
const utf8 = (text) => new TextEncoder().encode(text);
const between = (min, max) => fc.integer({ min, max });
const isFinite = (...numbers) => numbers.flat().every(Number.isFinite);

const builtIns = () =>
  [Object, Array, Function].flatMap((type) => [type, type.prototype]).map(Reflect.ownKeys);
const pristine = builtIns();
afterEach(() => expect(builtIns()).toEqual(pristine));

/** `check` runs on damaged files. It may throw only what `isRefusal` allows, and must both pass and refuse some. */
async function fuzz(damage, check, isRefusal) {
  const mutate = mutator(2027);
  const outcomes = new Set();
  for (let run = 0; run < 2000 * SCALE; run++) {
    const file = damage(mutate);
    try {
      await check(file);
      outcomes.add('read');
    } catch (error) {
      if (!isRefusal(error))
        throw new Error(`Run ${run}: ${JSON.stringify(String(Buffer.from(file)))}`, { cause: error });
      outcomes.add('refused');
    }
  }
  expect(outcomes).toEqual(new Set(['read', 'refused']));
}

const codedAs =
  (...codes) =>
  (error) =>
    error instanceof FramepipeError && codes.includes(error.code);

describe('gift metadata', () => {
  const rect = fc.tuple(between(0, 40), between(0, 40), between(1, 30), between(1, 30));
  const slot = fc.record({
    name: fc.string({ unit: 'grapheme' }),
    type: fc.constantFrom('image', 'text'),
    width: between(1, 4096),
    height: between(1, 4096),
  });
  const placement = fc.record({ slot: between(0, 2), at: rect, mask: rect });
  const model = fc.record({
    slots: fc.array(slot, { minLength: 3, maxLength: 6 }),
    frames: fc.array(fc.array(placement, { maxLength: 4 }), { minLength: 1, maxLength: 5 }),
  });
  const short = { image: 'img', text: 'txt' };
  const DIALECTS = {
    vap: {
      json: ({ slots, frames }) =>
        vapJson(FRAME, {
          src: slots.map(({ name, type, width: w, height: h }, id) => ({
            srcId: `${id}`,
            srcTag: name,
            srcType: short[type],
            w,
            h,
            color: '#fff',
            fitType: 'fitXY',
          })),
          frame: frames.map((placed, i) => ({
            i,
            obj: placed
              .map(({ slot, at, mask }, z) => ({ srcId: `${slot}`, z, frame: at, mFrame: mask, mt: 0 }))
              .reverse(),
          })),
        }),
      embed: (json) => withVapBox(createBox('ftyp', 'isom'), String(Buffer.from(json))),
    },
    yyeva: {
      json: ({ slots, frames }) =>
        yyevaJson(FRAME, {
          effect: slots.map(({ name, type, width, height }, effectId) => ({
            effectId,
            effectTag: name,
            effectType: short[type],
            effectWidth: width,
            effectHeight: height,
            fontSize: 12,
          })),
          datas: frames.map((placed, frameIndex) => ({
            frameIndex,
            data: placed.map(({ slot, at, mask }) => ({
              effectId: slot,
              renderFrame: at,
              outputFrame: mask,
            })),
          })),
        }),
      embed: (json) =>
        createBox('moov', `..yyeffectmp4json[[${deflateSync(json).toString('base64')}]]yyeffectmp4json..`),
    },
  };
  const placed = { slot: 0, at: [4, 4, 8, 8], mask: [0, 40, 8, 8] };
  const SAMPLE = { slots: [{ name: 'a', type: 'text', width: 40, height: 9 }], frames: [[placed], [placed]] };

  async function expectSane(file) {
    const metadata = await readEmbedded(file, 'the gift');
    if (!metadata) return;
    const { colorRect, alphaRect, table } = layoutOf(metadata, FRAME.size, 'the gift');
    for (const [x, y, width, height] of [colorRect, alphaRect])
      expect(Math.min(x, y, 96.001 - x - width, 80.001 - y - height) >= 0 && width * height > 0).toBe(true);
    for (const { width, height, fontSize = 1 } of table.slots)
      expect(isFinite(fontSize) && Math.min(width, height) > 0 && Math.max(width, height) <= 4096).toBe(true);
    for (const { slot, at, mask } of [...table.frames.values()].flat())
      expect(slot in table.slots && isFinite(...[...at, ...mask].map(Math.fround))).toBe(true);
  }

  describe.for(Object.entries(DIALECTS))('%s', ([format, { json, embed }]) => {
    test('says what was written', LONG, () =>
      holds(model, async (written) => {
        const read = await readEmbedded(embed(utf8(JSON.stringify(json(written)))), 'the gift');
        expect(read).toMatchObject({
          format,
          frameSize: FRAME.size,
          colorRect: FRAME.color,
          alphaRect: FRAME.alpha,
        });
        expect(read.table).toMatchObject({ slots: written.slots, length: written.frames.length });
        expect([...read.table.frames.values()]).toMatchObject(written.frames);
      }),
    );

    const isRefusal = codedAs('INVALID_METADATA', 'TOO_LARGE');
    test('with damaged JSON', LONG, () =>
      fuzz(
        ({ jsonFile }) => jsonFile(json(SAMPLE)),
        (text) => expectSane(embed(text)),
        isRefusal,
      ),
    );

    test('in a damaged box', LONG, () => {
      const file = embed(utf8(JSON.stringify(json(SAMPLE))));
      return fuzz(({ bytes, pick }) => bytes(file, pick([24, Infinity])), expectSane, isRefusal);
    });
  });

  describe("AlphaPlayer's config", () => {
    const FOLDER = 'https://cdn.test/gifts/rose/';
    /** Nothing is fetched: the loader answers from memory. */
    async function read(config, orientation = 'portrait') {
      const asked = [];
      const load = async (address) => (asked.push(address) > 1 ? new Uint8Array(1) : config);
      const { metadata } = await locate(
        `${FOLDER}config.json?v=2`,
        { orientation },
        { context: { adapters: {} }, load },
      );
      return { metadata, video: asked[1] };
    }

    test('says what was written', LONG, () => {
      const name = fc
        .string({ unit: 'grapheme', minLength: 1 })
        .map((text) => `a${text.replace(/[/\\:]/g, '')}.mp4`);
      return holds(name, name, fc.constantFrom('portrait', 'landscape'), async (tall, wide, orientation) => {
        const config = { portrait: { path: tall, align: 4 }, landscape: { path: wide, align: 1 } };
        const { metadata, video } = await read(utf8(JSON.stringify(config)), orientation);
        expect(decodeURIComponent(new URL(video).pathname)).toBe(`/gifts/rose/${config[orientation].path}`);
        expect(metadata.framing).toEqual(
          orientation === 'portrait'
            ? { fit: 'cover', align: [0.5, 1] }
            : { fit: 'contain', align: [0.5, 0.5] },
        );
      });
    });

    test('damaged, it never leads out of its folder', LONG, () =>
      fuzz(
        ({ jsonFile }) => jsonFile({ portrait: { path: 'a/b.mp4', align: 2 }, landscape: { path: 'c.mp4' } }),
        async (config) => {
          const { metadata, video } = await read(config);
          if (!video) return;
          expect(new URL(video).href.slice(0, FOLDER.length)).toBe(FOLDER);
          expect(metadata.framing.align).toHaveLength(2);
        },
        codedAs('INVALID_METADATA'),
      ),
    );
  });
});

describe('.cube', () => {
  const write = (side, values, { newline = '\n', gap = ' ', remark = '', digits } = {}) => {
    const number = (value) => (digits ? value.toExponential(digits) : String(value));
    const rows = Array.from({ length: side ** 3 }, (_, row) =>
      values
        .slice(3 * row, 3 * row + 3)
        .map(number)
        .join(gap),
    );
    return ['TITLE "A"', `LUT_3D_SIZE${gap}${side}`, 'DOMAIN_MIN 0 0 0', 'DOMAIN_MAX 1 1 1', ...rows].join(
      remark + newline,
    );
  };
  /** In the file's order: red changes fastest, and blue slowest. */
  const entriesOf = ({ tables: { cube }, size }) =>
    Array.from({ length: size ** 3 }).flatMap((_, entry) => {
      const at =
        4 * pixelOf(cube.layout, ...[1, size, size ** 2].map((step) => Math.floor(entry / step) % size));
      return [...cube.entries.subarray(at, at + 3)];
    });

  test('says what was written', LONG, () => {
    const level = fc.float({ min: -4, max: 4, noNaN: true }).map((value) => value + 0);
    const style = fc.record({
      newline: fc.constantFrom('\n', '\r\n', '\r', '\n\n'),
      gap: fc.constantFrom(' ', '\t', '   '),
      remark: fc.constantFrom('', ' ', ' # 1 2 3'),
      digits: fc.constantFrom(undefined, 12),
    });
    return holds(
      between(2, 4),
      fc.array(level, { minLength: 192, maxLength: 192 }),
      style,
      async (side, values, how) => {
        expect(entriesOf(filters.parseCube(utf8(write(side, values, how))))).toEqual(
          values.slice(0, 3 * side ** 3),
        );
      },
    );
  });

  test('damaged', LONG, () => {
    const file = utf8(
      write(
        2,
        Array.from({ length: 24 }, (_, at) => at / 32),
      ),
    );
    const check = (damaged) => {
      const table = filters.parseCube(damaged);
      const [min, max] = table.tables.cube.domain;
      expect([table.size, isFinite(entriesOf(table)), min.every((low, at) => low < max[at])]).toEqual([
        2,
        true,
        true,
      ]);
    };
    return fuzz(({ bytes }) => bytes(file), check, codedAs('INVALID_TABLE'));
  });
});

describe("a picture's tags", () => {
  test.for([['camera', 'jpeg'], ['camera', 'webp'], ['p3', 'tiff'], ['p3.heic']])(
    'damaged: %s %s',
    LONG,
    async (wanted) => {
      const file = await pictureFile(...wanted);
      const check = async (damaged) => {
        const { colors = 'srgb', exif } = await examine('It', damaged, { colorSpace: 'display-p3' });
        expect(typeof colors === 'string' || isFinite(colors.toXyz)).toBe(true);
        if (exif) expect(exifForExport(exif, [1, 1], 'srgb', true).length).toBeLessThan(65_528);
      };
      await fuzz(({ bytes }) => bytes(file), check, codedAs('DECODE_FAILED', 'TOO_LARGE'));
    },
  );
});

describe('.acv', () => {
  const write = (curves) =>
    Uint8Array.from(
      [
        4,
        curves.length,
        ...curves.flatMap((points) => [points.length, ...points.flatMap(([x, y]) => [y, x])]),
      ].flatMap((word) => [word >> 8, word]),
    );
  const curve = fc.array(fc.tuple(between(0, 255), between(0, 255)), { minLength: 2, maxLength: 19 });

  test('says what was written', LONG, () =>
    holds(fc.array(curve, { minLength: 1, maxLength: 6 }), async (curves) => {
      const levels = (points) => points.map((point) => point.map((value) => Math.round(value * 255)));
      expect(Object.values(filters.parseAcv(write(curves))).map(levels)).toEqual(
        [0, 1, 2, 3].map((at) => curves[at] ?? []),
      );
    }),
  );

  test('damaged, it still suits toneCurve', LONG, async () => {
    const filter = (await setUp()).feed(noise(2, 2)).pipe(filters.toneCurve());
    const file = write(
      Array(5).fill([
        [0, 0],
        [90, 120],
        [255, 255],
      ]),
    );
    await fuzz(
      ({ bytes }) => bytes(file),
      (damaged) => filter.set(filters.parseAcv(damaged)),
      codedAs('INVALID_TABLE'),
    );
  });
});

describe('presets', () => {
  const factories = Object.values(filters).filter((value) => value.definition);

  /** Each input is fed by the source or by an earlier filter. */
  function build(input, steps) {
    const nodes = [input];
    for (const [factory, back] of steps) {
      const filter = factory({ context: input.context });
      filter.inputs.forEach((_, index) => nodes.at(-1 - ((back * index) % nodes.length)).pipe(filter, index));
      nodes.push(filter);
    }
    const preset = savePreset(nodes.at(-1), { assets: { input } });
    for (const node of nodes.slice(1)) node.dispose();
    return preset;
  }

  test('any graph comes back as it was saved', LONG, async () => {
    // With no frame, no filter can object to the size of its input.
    const input = (await setUp()).feed();
    await holds(
      fc.array(fc.tuple(fc.constantFrom(...factories), between(0, 5)), { minLength: 1 }),
      async (steps) => {
        const preset = build(input, steps);
        const loaded = loadPreset(JSON.stringify(preset), { filters, assets: { input } });
        expect(savePreset(loaded.output, { assets: { input } })).toEqual(preset);
        loaded.dispose();
      },
    );
  });

  test('a damaged one of any filter loads or is refused, and leaves nothing wired', LONG, async () => {
    const { feed, context } = await setUp();
    const presets = factories.map((factory) =>
      build(feed(), [
        [filters.sepia, 0],
        [factory, 1],
      ]),
    );
    const input = feed(noise(16, 16));
    const check = (file) => {
      const loaded = loadPreset(String(Buffer.from(file)), { filters, assets: { input } });
      try {
        context.explain(loaded.output);
      } finally {
        loaded.dispose();
      }
    };
    await fuzz(
      ({ jsonFile, pick }) => jsonFile(pick(presets)),
      check,
      codedAs('INVALID_PRESET', 'TOO_LARGE'),
    );
    expect([...input.readers]).toEqual([]);
  });
});

describe('H.265 headers', () => {
  /** A sequence parameter set, by section 7.3.2.2 of the standard. */
  function writeSequenceSet({ id, size, crop, depth, orderBits, deltas }) {
    const fixed = (count, value) => value.toString(2).padStart(count, '0');
    const golomb = (...values) =>
      values.map((value) => fixed(2 * Math.floor(Math.log2(value + 1)) + 1, value + 1)).join('');
    const bits = [
      fixed(8, 1),
      fixed(8, 1),
      fixed(32, 0x60000000),
      fixed(48, 0),
      fixed(8, 93),
      golomb(id, 1, ...size),
      '1',
      golomb(...crop, depth - 8, depth - 8, orderBits - 4),
      '0',
      golomb(4, 0, 0),
      golomb(0, 2, 0, 3, 0, 0),
      '0000',
      golomb(1, deltas.length, 0),
      ...deltas.map((delta) => `${golomb(delta - 1)}1`),
      '0000',
      '01',
    ].join('');
    const bytes = [33 << 1, 1];
    for (const byte of bits.match(/.{1,8}/g).map((text) => parseInt(text.padEnd(8, '0'), 2)))
      bytes.push(...(byte <= 3 && !bytes.at(-1) && !bytes.at(-2) ? [3, byte] : [byte]));
    return Uint8Array.from(bytes);
  }

  test('say what was written', LONG, () => {
    const model = fc.record({
      id: between(0, 15),
      size: fc.tuple(between(32, 8192), between(32, 4320)),
      crop: fc.array(between(0, 7), { minLength: 4, maxLength: 4 }),
      depth: fc.constantFrom(8, 10),
      orderBits: between(4, 16),
      deltas: fc.array(between(1, 2 ** 15), { maxLength: 16 }),
    });
    return holds(model, async (written) => {
      const { id, size, crop, orderBits, deltas } = written;
      let distance = 0;
      expect(readSequenceSet(writeSequenceSet(written))).toMatchObject({
        ...{ id, orderBits, codec: 'hev1.1.6.L93', profile: 'main' },
        size: [size[0] - 2 * (crop[0] + crop[1]), size[1] - 2 * (crop[2] + crop[3])],
        referenceSets: [deltas.map((delta) => ({ delta: (distance -= delta), used: true }))],
      });
    });
  });

  // These parsers throw a RangeError, which a movie makes DECODE_FAILED and a live stream a `skip`.
  const isRefusal = (error) => error instanceof RangeError && /^A .*\.$/.test(error.message);
  function split(stream) {
    const pictures = [];
    const splitter = new AnnexBSplitter(({ units }) => pictures.push(units));
    splitter.write(stream, 0);
    splitter.end();
    return pictures;
  }
  const sample = () => split(ffmpeg([annexB('bframes=2:slices=2:temporal-layers=1:qp=51', { frames: 5 })]));

  test('damaged in a stream', LONG, () => {
    const units = sample().flat();
    const damage = ({ bytes, pick }) => {
      const victim = pick(units);
      return toAnnexB(units.map((unit) => (unit === victim ? bytes(unit, pick([8, 48])) : unit)));
    };
    const check = (stream) => {
      const inspector = new Inspector();
      for (const picture of split(stream)) {
        const { size = [1], presentation = {} } = inspector.inspect(picture)?.sequence ?? {};
        const { displayWidth = 1, displayHeight = 1 } = presentation;
        expect(
          [...size, displayWidth, displayHeight].every((side) => Number.isInteger(side) && side > 0),
        ).toBe(true);
        expect(Math.max(...size)).toBeLessThanOrEqual(16888);
      }
    };
    return fuzz(damage, check, isRefusal);
  });

  test("damaged in a container's record or packet", LONG, async () => {
    const units = sample()[0].slice(0, 3);
    const prefixed = (unit) => [unit.length >> 8, unit.length & 255, ...unit];
    const record = [
      ...Array(21).fill(1),
      1,
      3,
      ...units.flatMap((unit) => [unit[0] >> 1, 0, 1, ...prefixed(unit)]),
    ];
    expect(readRecord(Uint8Array.from(record))).toEqual({ lengthBytes: 2, units });
    expect(splitPacket(Uint8Array.from(units.flatMap(prefixed)), 2)).toEqual(units);
    await fuzz(
      ({ bytes }) => bytes(record),
      (file) => new Inspector().remember(readRecord(file).units),
      isRefusal,
    );
    await fuzz(
      ({ bytes }) => bytes(units.flatMap(prefixed)),
      (file) => new Inspector().inspect(splitPacket(file, 2)),
      isRefusal,
    );
  });
});
