import { capture } from 'framepipe';
import { crop } from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { rgbaInput } from '../support/ffmpeg-args.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { expectError, growth } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import {
  flat,
  letterF,
  mirror,
  noise,
  paint,
  pixelAt,
  premultiplied,
  slice,
  smooth,
  turnClockwise,
} from '../support/images.js';
import { mix, stretch } from '../support/reference.js';
import { spyOn } from '../support/stubs.js';
import { flatI420, i420Init, MATRICES, toI420, yuvToRgb } from '../support/yuv.js';

const repeat = (samples, times) => Array.from({ length: times }, () => samples).flat();

/** Each YUV format with ffmpeg's name for it, and how to lay out 6×4 pixels of one colour. */
const YUV_FORMATS = [
  ['YV12', undefined, 8, (y, u, v) => [repeat(y, 24), repeat(v, 6), repeat(u, 6)]],
  ['NV12', 'nv12', 8, (y, u, v) => [repeat(y, 24), repeat([u, v], 6)]],
  ['NV21', 'nv21', 8, (y, u, v) => [repeat(y, 24), repeat([v, u], 6)]],
  ['P010', 'p010le', 10, (y, u, v) => [repeat(y * 64 + 63, 24), repeat([u * 64 + 21, v * 64 + 42], 6)]],
  ['YUY2', 'yuyv422', 8, (y, u, v) => [repeat([y, u, y, v], 12)]],
  ['UYVY', 'uyvy422', 8, (y, u, v) => [repeat([u, y, v, y], 12)]],
  ...Object.entries({ 420: 6, 422: 12, 444: 24 }).flatMap(([family, chroma]) =>
    [8, 10, 12].flatMap((bits) => {
      const [ours, theirs] = bits > 8 ? [`P${bits}`, `${bits}le`] : ['', ''];
      const planes = (y, u, v) => [repeat(y, 24), repeat(u, chroma), repeat(v, chroma)];
      const withAlpha = (y, u, v) => [...planes(y, u, v), repeat(2 ** bits - 1, 24)];
      return [
        [`I${family}${ours}`, `yuv${family}p${theirs}`, bits, planes],
        [
          `I${family}A${ours}`,
          bits === 12 && family === '420' ? undefined : `yuva${family}p${theirs}`,
          bits,
          withAlpha,
        ],
      ];
    }),
  ),
];

describe('flat colours are within a level of the standards', () => {
  test.for(YUV_FORMATS)('%s', async ([format, , bits, layOut]) => {
    const source = (await setUp()).feed();
    for (const matrix of MATRICES) {
      for (const fullRange of [false, true]) {
        for (const color of [
          [120, 90, 170],
          [16, 128, 128],
          [235, 128, 128],
          [60, 200, 100],
          [250, 20, 30],
        ]) {
          const codes = color.map((code) => code * 2 ** (bits - 8) + (bits > 8 ? 1 : 0));
          const data = (bits > 8 ? Uint16Array : Uint8Array).from(layOut(...codes).flat());
          source.push(data, { format, codedWidth: 6, codedHeight: 4, colorSpace: { matrix, fullRange } });
          const expected = yuvToRgb(codes, { matrix, fullRange, bits });
          expect(maxDifference(await capture(source), expected)).toBeLessThanOrEqual(1);
        }
      }
    }
  });

  test('GREY is full range unless tagged', async () => {
    const init = { format: 'GREY', codedWidth: 3, codedHeight: 1 };
    const source = (await setUp()).feed(Uint8Array.of(16, 128, 235), init);
    expect([...(await capture(source)).data]).toEqual([
      16, 16, 16, 255, 128, 128, 128, 255, 235, 235, 235, 255,
    ]);
    source.push(Uint8Array.of(16, 128, 235), { ...init, colorSpace: { fullRange: false } });
    expect([...(await capture(source)).data]).toEqual([0, 0, 0, 255, 130, 130, 130, 255, 255, 255, 255, 255]);
  });

  test.for([
    ['RGBA', [200, 100, 50, 128]],
    ['RGBX', [200, 100, 50, 255]],
    ['BGRA', [50, 100, 200, 128]],
    ['BGRX', [50, 100, 200, 255]],
  ])('%s', async ([format, expected]) => {
    const source = (await setUp()).feed(flat(3, 2, [200, 100, 50, 128]).data, {
      format,
      codedWidth: 3,
      codedHeight: 2,
    });
    expect(maxDifference(await capture(source), expected)).toBe(0);
  });

  test('alpha is straight unless the frame says premultiplied', async () => {
    const planes = [...flatI420(2, 2, [126, 128, 128]), new Uint8Array(4).fill(160)];
    const source = (await setUp()).feed(planes, i420Init(flat(2, 2, []), { format: 'I420A' }));
    expect(maxDifference(await capture(source, { premultiplied: true }), [80, 80, 80, 160])).toBe(0);
    source.push(planes, i420Init(flat(2, 2, []), { format: 'I420A', premultiplied: true }));
    expect(maxDifference(await capture(source, { premultiplied: true }), [128, 128, 128, 160])).toBe(0);
  });
});

describe('a smooth picture from ffmpeg comes back at 44 dB', () => {
  const image = smooth(322, 182);
  test.for(YUV_FORMATS.filter(([, name]) => name))('%s', async ([format, name]) => {
    const source = (await setUp()).feed();
    const tags = [
      ['bt601', 'tv', 'smpte170m'],
      ['bt709', 'pc', 'bt709'],
      ['bt2020', 'tv', 'bt2020-ncl'],
    ];
    for (const [theirs, range, matrix] of tags) {
      const scale = `scale=out_color_matrix=${theirs}:out_range=${range}:flags=accurate_rnd+bicubic`;
      const bytes = ffmpeg(
        [[...rgbaInput(image), '-vf', scale, '-pix_fmt', name, '-f', 'rawvideo', 'out']],
        image.data,
      );
      source.push(bytes, {
        format,
        codedWidth: 322,
        codedHeight: 182,
        colorSpace: { matrix, fullRange: range === 'pc' },
      });
      expect(psnr(await capture(source), image)).toBeGreaterThanOrEqual(44);
    }
  });
});

describe('colour tags', () => {
  test('case 1: each frame follows its own matrix and range', async () => {
    const source = (await setUp()).feed();
    for (const [colorSpace, expected] of [
      [{ matrix: 'smpte170m' }, [188, 102, 44]],
      [{ matrix: 'bt709' }, [196, 107, 41]],
      [{ matrix: 'bt470bg', fullRange: true }, [179, 103, 53]],
    ]) {
      source.push(flatI420(4, 4, [120, 90, 170]), {
        format: 'I420',
        codedWidth: 4,
        codedHeight: 4,
        colorSpace,
      });
      expect(maxDifference(await capture(source), expected)).toBeLessThanOrEqual(1);
    }
  });

  test.for([
    [718, [188, 102, 44]],
    [720, [196, 107, 41]],
  ])('untagged at %i rows', async ([codedHeight, expected]) => {
    const source = (await setUp()).feed(flatI420(2, codedHeight, [120, 90, 170]), {
      format: 'I420',
      codedWidth: 2,
      codedHeight,
    });
    expect(maxDifference(await capture(source), expected)).toBeLessThanOrEqual(1);
  });

  // headless-gl has no EXT_texture_norm16.
  test('case 2: ten bits, with junk in the low bits of P010', async () => {
    const source = (await setUp()).feed();
    const init = { codedWidth: 2, codedHeight: 2, colorSpace: { matrix: 'bt709' } };
    const codes = [480, 480, 480, 480, 360, 680];
    source.push(Uint16Array.from(codes), { ...init, format: 'I420P10' });
    expect(maxDifference(await capture(source), [196, 107, 41])).toBeLessThanOrEqual(1);
    source.push(
      Uint16Array.from(codes, (code) => code * 64 + 63),
      { ...init, format: 'P010' },
    );
    expect(maxDifference(await capture(source), [196, 107, 41])).toBeLessThanOrEqual(1);
  });

  test('wide primaries are converted to sRGB', async () => {
    // sRGB's red is (0.9175, 0.2003, 0.1386) in Display P3.
    const init = { format: 'RGBX', codedWidth: 1, codedHeight: 1, colorSpace: { primaries: 'smpte432' } };
    const source = (await setUp()).feed(Uint8Array.of(234, 51, 35, 0), init);
    expect(maxDifference(await capture(source), [255, 0, 0])).toBeLessThanOrEqual(1);
  });

  test('case 3: each chroma siting matches its own reference', async () => {
    const source = (await setUp()).feed();
    const chroma = (column, row) => [80 + 20 * column, 170 - 20 * row];
    const at = (channel) =>
      Uint8Array.from({ length: 16 }, (_, index) => chroma(index % 4, index >> 2)[channel]);
    const results = [];
    // Where the first chroma sample lies, in luma pixels.
    for (const [chromaLocation, first] of Object.entries({
      left: [0, 0.5],
      center: [0.5, 0.5],
      'top-left': [0, 0],
    })) {
      source.push(
        [new Uint8Array(64).fill(128), at(0), at(1)],
        i420Init({ width: 8, height: 8 }, { chromaLocation }),
      );
      const along = (pixel, axis) => Math.min(Math.max((pixel - first[axis]) / 2, 0), 3);
      const expected = paint(8, 8, (x, y) => yuvToRgb([128, ...chroma(along(x, 0), along(y, 1))]));
      results.push(await capture(source));
      expect(maxDifference(results.at(-1), expected)).toBeLessThanOrEqual(1);
    }
    for (const [a, b] of [
      [0, 1],
      [0, 2],
      [1, 2],
    ])
      expect(maxDifference(results[a], results[b])).toBeGreaterThan(4);
  });

  test('packed formats are left-sited too', async () => {
    const source = (await setUp()).feed(Uint8Array.of(128, 100, 128, 128, 128, 140, 128, 128), {
      format: 'YUY2',
      codedWidth: 4,
      codedHeight: 1,
    });
    const expected = paint(4, 1, (x) => yuvToRgb([128, [100, 120, 140, 140][x], 128]));
    expect(maxDifference(await capture(source), expected)).toBeLessThanOrEqual(1);
  });
});

describe('sizes and layouts', () => {
  test.for([
    [540, 960],
    [270, 480],
    [853, 481],
    [1, 1],
  ])('case 12: %i×%i in I420 and NV12', async ([width, height]) => {
    const source = (await setUp()).feed();
    const [y, u, v] = toI420(smooth(width, height));
    const [across, down] = [Math.ceil(width / 2), Math.ceil(height / 2)];
    const sample = (plane, x, row) => {
      const [column, line] = [Math.min(x / 2, across - 1), Math.min(Math.max(row / 2 - 0.25, 0), down - 1)];
      const inRow = (at) =>
        mix(plane[at * across + Math.floor(column)], plane[at * across + Math.ceil(column)], column % 1);
      return mix(inRow(Math.floor(line)), inRow(Math.ceil(line)), line % 1);
    };
    const expected = paint(width, height, (x, row) =>
      yuvToRgb([y[row * width + x], sample(u, x, row), sample(v, x, row)]),
    );
    const uv = Uint8Array.from({ length: 2 * u.length }, (_, index) => (index % 2 ? v : u)[index >> 1]);
    for (const [format, planes] of [
      ['I420', [y, u, v]],
      ['NV12', [y, uv]],
    ]) {
      source.push(Buffer.concat(planes), i420Init({ width, height }, { format }));

      expect(maxDifference(await capture(source), expected)).toBeLessThanOrEqual(1);
    }
  });

  test('case 13: padding and crop never show, and the heap is free once push returns', async () => {
    const heap = new Uint8Array(new WebAssembly.Memory({ initial: 64 }).buffer);
    const layout = [
      { offset: 101, stride: 2048 },
      { offset: 2_300_003, stride: 1024 },
      { offset: 3_000_001, stride: 992 },
    ];
    const magenta = [106, 202, 222];
    layout.forEach(({ offset, stride }, plane) => {
      const share = plane ? 2 : 1;
      heap.fill(magenta[plane], offset, offset + (stride * 1088) / share);
      for (let row = 0; row < 1080 / share; row++)
        heap.fill([120, 90, 170][plane], offset + row * stride, offset + row * stride + 1920 / share);
    });
    const init = {
      format: 'I420',
      codedWidth: 1920,
      codedHeight: 1088,
      visibleRect: { x: 0, y: 0, width: 1920, height: 1080 },
      layout,
    };
    const source = (await setUp()).feed(heap, init);
    heap.fill(0);
    for (const options of [{}, { size: [333, 187] }, { region: [1900, 1060, 20, 20], size: [200, 200] }]) {
      expect(maxDifference(await capture(source, options), [196, 107, 41])).toBeLessThanOrEqual(1);
    }
    await expectError(() => source.push(heap.subarray(0, 3_400_000), init), 'INVALID_FRAME', /V plane/);
  });

  test('a crop at odd offsets shows what the whole frame shows there', async () => {
    const { feed } = await setUp();
    const image = smooth(40, 30);
    const whole = await capture(feed(toI420(image), i420Init(image)));
    const part = await capture(
      feed(toI420(image), i420Init(image, { visibleRect: { x: 5, y: 3, width: 20, height: 16 } })),
    );
    expect(maxDifference(part, slice(whole, [5, 3, 20, 16]))).toBeLessThanOrEqual(1);
  });

  test.for([1, 4, 7, 13])(
    'deep and packed formats keep every sample in its place at width %i',
    async (width) => {
      const source = (await setUp()).feed();
      const image = noise(width, 5);
      const across = Math.ceil(width / 2);
      const [y, u, v] = toI420(image).map((plane) => [...plane]);
      const shown = (format, planes, Type = Uint8Array, shift = 0) => {
        const data = planes.map((plane) => Type.from(plane, (sample) => sample << shift));
        source.push(data, i420Init(image, { format }));
        return capture(source);
      };

      const plain = await shown('I420', [y, u, v]);
      const uv = u.flatMap((sample, at) => [sample, v[at]]);
      expect(maxDifference(await shown('I420P10', [y, u, v], Uint16Array, 2), plain)).toBeLessThanOrEqual(2);
      expect(maxDifference(await shown('P010', [y, uv], Uint16Array, 8), plain)).toBeLessThanOrEqual(2);

      const [us, vs] = [u, v].map((plane) => [...plane, ...plane].slice(0, 5 * across));
      const planar = await shown('I422', [y, us, vs]);
      const packed = (order) =>
        us.flatMap((_, at) => {
          const first = Math.floor(at / across) * width + 2 * (at % across);
          return order.map((index) => [y[first], us[at], y[first + 1], vs[at]][index]);
        });
      expect(maxDifference(await shown('YUY2', [packed([0, 1, 2, 3])]), planar)).toBe(0);
      expect(maxDifference(await shown('UYVY', [packed([1, 0, 3, 2])]), planar)).toBe(0);
    },
  );

  test.for(['I420P10', 'I444AP12', 'P010', 'NV21', 'YUY2', 'UYVY'])(
    '%s is the same at any offset and stride, and cropped',
    async (format) => {
      const source = (await setUp()).feed();
      const init = { format, codedWidth: 11, codedHeight: 6, colorSpace: { matrix: 'bt709' } };
      // Each plane's bytes in a row, and rows.
      const extents = {
        I420P10: [
          [22, 6],
          [12, 3],
          [12, 3],
        ],
        I444AP12: repeat([[22, 6]], 4),
        P010: [
          [22, 6],
          [24, 3],
        ],
        NV21: [
          [11, 6],
          [12, 3],
        ],
      }[format] ?? [[24, 6]];
      const usedBits = { I420P10: 0x3ff, I444AP12: 0xfff, P010: 0xffc0 }[format] ?? 0xffff;
      const words = new Uint16Array(noise(20, 20).data.buffer).map((word) => word & usedBits);
      const planes = extents.map((_, index) => new Uint8Array(words.buffer, 200 * index));
      source.push(planes, init);
      const whole = await capture(source, { premultiplied: true });

      for (const [offset, padding] of [
        [0, 4],
        [1, 4],
        [2, 2],
        [0, 3],
      ]) {
        const layout = extents.map(([rowBytes]) => ({ offset, stride: rowBytes + padding }));
        const padded = extents.map(([rowBytes, rows], index) => {
          const { stride } = layout[index];
          const bytes = new Uint8Array(offset + stride * rows - padding).fill(255);
          for (let row = 0; row < rows; row++)
            bytes.set(planes[index].subarray(row * rowBytes, (row + 1) * rowBytes), offset + row * stride);
          return bytes;
        });
        source.push(padded, { ...init, layout });
        expect(maxDifference(await capture(source, { premultiplied: true }), whole)).toBe(0);
        source.push(padded, { ...init, layout, visibleRect: { x: 3, y: 1 } });
        const part = await capture(source, { premultiplied: true });
        expect(maxDifference(part, slice(whole, [3, 1, 8, 5]))).toBeLessThanOrEqual(1);
      }
    },
  );

  test.for([
    ['I420', 1],
    ['NV12', 2],
    ['NV21', 2],
    ['YUY2', 1],
    ['RGBA', 1],
  ])('%s gives GL %i of its textures with no copy', async ([format, uncopied]) => {
    const { context, feed } = await setUp();
    const uploads = spyOn(context.gl, 'texSubImage2D');
    const bytes = new Uint8Array(256);
    feed(bytes, { format, codedWidth: 8, codedHeight: 8 });
    expect(uploads.mock.calls.filter((call) => call.at(-1).buffer === bytes.buffer)).toHaveLength(uncopied);
  });

  test('strides that are not whole pixels', async () => {
    const image = noise(5, 3);
    const bytes = new Uint8Array(3 + 23 * 3);
    for (let row = 0; row < 3; row++) bytes.set(image.data.subarray(row * 20, row * 20 + 20), 3 + row * 23);
    const source = (await setUp()).feed(bytes, {
      format: 'RGBA',
      codedWidth: 5,
      codedHeight: 3,
      layout: [{ offset: 3, stride: 23 }],
    });
    expect(maxDifference(await capture(source), image)).toBe(0);
  });

  test.for([0, 90, 180, 270])('rotation by %i, with and without a flip', async (rotation) => {
    const image = letterF();
    const source = (await setUp()).feed(image, { rotation });
    expect(maxDifference(await capture(source), turnClockwise(image, rotation))).toBe(0);
    source.push(image, { rotation, flip: true });
    expect(maxDifference(await capture(source), mirror(turnClockwise(image, rotation)))).toBe(0);
  });

  test('a rotated YUV frame keeps its chroma siting', async () => {
    const image = letterF();
    const source = (await setUp()).feed(toI420(image), i420Init(image));
    const upright = await capture(source);
    source.push(toI420(image), i420Init(image, { rotation: 90 }));
    expect(maxDifference(await capture(source), turnClockwise(upright))).toBeLessThanOrEqual(1);
  });

  test('non-square pixels are stretched', async () => {
    const image = smooth(16, 12);
    const source = (await setUp()).feed(image.data, {
      format: 'RGBX',
      codedWidth: 16,
      codedHeight: 12,
      displayWidth: 32,
      displayHeight: 12,
    });
    expect(maxDifference(await capture(source), stretch(image, 32, 12))).toBeLessThanOrEqual(1);
  });

  test('colour under zero alpha does not bleed when a straight frame is enlarged', async () => {
    const image = paint(2, 1, (x) => (x ? [0, 255, 0, 0] : [255, 0, 0, 255]));
    const enlarged = await capture((await setUp()).feed(image).pipe(crop({ outputSize: [16, 1] })), {
      premultiplied: true,
    });
    expect(maxDifference(enlarged, stretch(premultiplied(image), 16, 1))).toBeLessThanOrEqual(1);
  });

  test('case 14: streams alternate with one resize event each, and flat memory', async () => {
    const { context, feed } = await setUp();
    const source = feed();
    const sizes = [];
    source.on('resize', ({ width }) => sizes.push(width));
    const main = [
      flatI420(1920, 1080, [120, 90, 170]),
      { format: 'I420', codedWidth: 1920, codedHeight: 1080 },
    ];
    const sub = [new Uint8Array(640 * 540).fill(128), { format: 'NV12', codedWidth: 640, codedHeight: 360 }];
    async function alternate(times) {
      for (let turn = 0; turn < times; turn++) {
        for (const [frame, expected] of [
          [main, [196, 107, 41, 255]],
          [sub, [130, 130, 130, 255]],
        ]) {
          source.push(...frame);
          source.push(...frame);
          expect(pixelAt(await capture(source, { region: [630, 350, 2, 2] }), 1, 1)).toEqual(expected);
        }
      }
    }
    await alternate(1);
    expect(await growth(context, () => alternate(49))).toMatchObject({
      texturesCreated: 0,
      programsLinked: 0,
      references: 0,
    });
    expect(sizes).toEqual(repeat([1920, 640], 50));
  });
});

describe('a bad frame is refused, and the last good one stays', () => {
  const good = { format: 'I420', codedWidth: 4, codedHeight: 4 };
  const bytes = new Uint8Array(24);
  test.for([
    ['a short plane', new Uint8Array(23), good, 'INVALID_FRAME', /V plane .* byte 24, but its data has 23/],
    ['a missing plane', [bytes, bytes], good, 'INVALID_FRAME', /2 planes.* Y, U, V/],
    [
      'a narrow stride',
      bytes,
      { ...good, layout: [{ stride: 3 }, {}, {}] },
      'INVALID_FRAME',
      /Y plane's stride is 3.* 4 or more/,
    ],
    [
      'a crop outside',
      bytes,
      { ...good, visibleRect: { x: 2, width: 4 } },
      'INVALID_FRAME',
      /visibleRect.*4×4/,
    ],
    ['a zero size', bytes, { ...good, codedWidth: 0 }, 'INVALID_FRAME', /codedWidth is 0/],
    ['a NaN size', bytes, { ...good, codedHeight: NaN }, 'INVALID_FRAME', /codedHeight is NaN/],
    ['a huge size', bytes, { ...good, codedWidth: 1e9 }, 'TOO_LARGE', /1000000000×4/],
    ['a huge display size', bytes, { ...good, displayWidth: 1e6 }, 'TOO_LARGE', /1000000×4/],
    ['an unknown format', bytes, { ...good, format: 'yuv420p' }, 'UNSUPPORTED', /'yuv420p'.*I420/],
    [
      'an unknown matrix',
      bytes,
      { ...good, colorSpace: { matrix: '709' } },
      'INVALID_FRAME',
      /'709'.*'bt709'/,
    ],
    ['an odd rotation', bytes, { ...good, rotation: 45 }, 'INVALID_FRAME', /rotation is 45/],
    ['no init', bytes, undefined, 'INVALID_FRAME', /no format/],
    ['no bytes', 'pixels', good, 'INVALID_FRAME', /typed array/],
  ])('%s', async ([, data, init, code, message]) => {
    const source = (await setUp()).feed(flatI420(4, 4, [120, 90, 170]), good);
    await expectError(() => source.push(data, init), code, message);
    expect(maxDifference(await capture(source), [188, 102, 44])).toBeLessThanOrEqual(1);
  });
});

describe('typed arrays', () => {
  const init = { format: 'GREY', codedWidth: 2, codedHeight: 2 };
  const reds = async (source) => [...(await capture(source)).data].filter((_, at) => at % 4 === 0);

  test('floats as GREY run from 0 to 1, with a stride in bytes', async () => {
    const { feed } = await setUp();
    expect(await reds(feed(Float32Array.of(0, 0.2, 1, 7), init))).toEqual([0, 51, 255, 255]);
    const padded = Float32Array.of(9, 0.4, 0.6, 9, -1, NaN);
    expect(await reds(feed([padded], { ...init, layout: [{ offset: 4, stride: 12 }] }))).toEqual([
      102, 153, 0, 0,
    ]);
  });

  test.for([
    ['GREY', Uint16Array],
    ['I420', Float32Array],
    ['I420P10', Int32Array],
    ['RGBA', Float32Array],
    ['RGBA', Uint16Array],
  ])('%s refuses an array that does not hold its samples', async ([format, Type]) => {
    const { feed } = await setUp();
    await expectError(() => feed(new Type(64), { ...init, format }), 'INVALID_FRAME', /bit samples.*Array/);
  });
});
