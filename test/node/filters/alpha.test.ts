import { capture } from 'framepipe';
import { alphaMask, normalBlend } from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../../support/compare.js';
import { rgbaInput } from '../../support/ffmpeg-args.js';
import { ffmpeg } from '../../support/ffmpeg.js';
import { expectError, recorder } from '../../support/graph.js';
import { setUp } from '../../support/headless.js';
import { flat, levelsOf, noise, packAlpha, paint, pixelAt, slice, smooth } from '../../support/images.js';
import { stretch } from '../../support/reference.js';
import { stored } from '../../support/stored.js';
import { i420Init, toI420 } from '../../support/yuv.js';

describe.for([true, false])('fuse: %s', (fuse) => {
  test('case 6: each convention composites rightly', async () => {
    const { feed, picture } = await setUp({ fuse });
    async function over(page, color, mask, premultiplied) {
      const blend = (await picture(flat(4, 4, page))).pipe(normalBlend());
      feed(packAlpha(flat(4, 4, [...color, mask]), 'left'))
        .pipe(alphaMask({ alphaSide: 'left', premultiplied }))
        .pipe(blend);
      return capture(blend);
    }
    expect(maxDifference(await over([255, 255, 255], [128, 0, 0], 128, true), [255, 127, 127])).toBe(0);
    expect(maxDifference(await over([255, 255, 255], [128, 0, 0], 128, false), [191, 127, 127])).toBe(0);
    for (const page of [
      [0, 0, 0],
      [255, 255, 255],
      [255, 0, 0],
    ]) {
      expect(maxDifference(await over(page, [128, 90, 0], 0, false), page)).toBe(0);
    }
  });

  test.for(['left', 'right', 'top', 'bottom'])(
    'case 8: no line along the seam with alpha %s',
    async (alphaSide) => {
      const source = (await setUp({ fuse })).feed();
      const mask = source.pipe(alphaMask({ alphaSide }));
      const [width, height] = alphaSide === 'left' || alphaSide === 'right' ? [750, 750] : [1500, 375];
      // Saturated colours show chroma that crosses the seam, as white cannot.
      for (const color of [
        [255, 255, 255, 0],
        [0, 0, 0, 255],
        [255, 0, 0, 0],
        [0, 255, 255, 255],
      ]) {
        const frame = packAlpha(flat(width, height, color), alphaSide);
        source.push(toI420(frame), i420Init(frame));
        for (const scale of [1, 3]) {
          expect(
            maxDifference(await stored(mask, { size: [width * scale, height * scale] }), color),
          ).toBeLessThanOrEqual(1);
        }
        expect(levelsOf(await stored(mask, { size: [width * 3, 8] }), 3)).toEqual([color[3]]);
      }
    },
  );
});

test.for([
  [false, 16, 235],
  [true, 0, 255],
])(
  'case 9: the ends of the range are exactly clear and solid (full range: %s)',
  async ([fullRange, black, white]) => {
    const luma = Uint8Array.of(black, white, black, black);
    const init = { format: 'I444', codedWidth: 4, codedHeight: 1, colorSpace: { fullRange } };
    const source = (await setUp()).feed(
      [luma, new Uint8Array(4).fill(128), new Uint8Array(4).fill(128)],
      init,
    );
    expect([...(await stored(source.pipe(alphaMask({ cutoff: 0 })))).data]).toEqual([
      0, 0, 0, 0, 0, 0, 0, 255,
    ]);
  },
);

test('case 9: a lossy encode leaves no veil', async () => {
  const art = smooth(120, 120);
  const frame = packAlpha(
    paint(120, 120, (x, y) => (Math.hypot(x - 60, y - 60) < 25 ? pixelAt(art, x, y) : [0, 0, 0, 0])),
    'left',
  );
  const encode = [...rgbaInput(frame), '-pix_fmt', 'yuv420p', '-crf', '28', 'out.mp4'];
  const source = (await setUp()).feed(
    ffmpeg([encode, ['-i', 'out.mp4', '-f', 'rawvideo', 'out']], frame.data),
    i420Init(frame),
  );
  const mask = source.pipe(alphaMask());
  expect(maxDifference(await capture(mask, { region: [0, 0, 120, 16] }), [0, 0, 0, 0])).toBe(0);
  // Ringing beside the edge is stronger, and takes a higher cut-off.
  const beside = { region: [0, 0, 120, 31] };
  expect(maxDifference(await capture(mask.set({ cutoff: 0 }), beside), [0, 0, 0, 0])).toBeGreaterThan(0);
  expect(maxDifference(await capture(mask.set({ cutoff: 0.1 }), beside), [0, 0, 0, 0])).toBe(0);
});

test('rects may differ in size, and alpha is the red channel', async () => {
  const frame = noise(40, 30);
  const [colorRect, alphaRect] = [
    [4, 2, 20, 24],
    [27, 3, 10, 12],
  ];
  const result = await stored(
    (await setUp()).feed(frame).pipe(alphaMask({ colorRect, alphaRect, cutoff: 0 })),
  );
  const [color, mask] = [slice(frame, colorRect), stretch(slice(frame, alphaRect), 20, 24)];
  expect(
    maxDifference(
      result,
      paint(20, 24, (x, y) => [...pixelAt(color, x, y).slice(0, 3), pixelAt(mask, x, y)[0]]),
    ),
  ).toBeLessThanOrEqual(1);
});

test('rects that stop fitting the frame are reported once, and the graph recovers', async () => {
  const { context, feed, errors } = await setUp();
  const source = feed(noise(40, 30));
  const mask = source.pipe(alphaMask({ colorRect: [0, 0, 20, 30], alphaRect: [20, 0, 20, 30] }));
  const [masked, plain] = [mask.pipe(recorder()), source.pipe(recorder())];
  await expectError(
    () => mask.set({ alphaRect: undefined }),
    'INVALID_PARAMETER',
    /alphaRect is undefined.*both/,
  );
  for (const width of [30, 30, 40]) source.push(noise(width, 30));
  context.render();
  expect([masked.times.length, plain.times.length]).toEqual([2, 4]);
  expect(errors.splice(0)).toMatchObject([
    { code: 'INVALID_PARAMETER', message: expect.stringContaining('30×30') },
  ]);
});

test('case 7: choke clears faint alpha and stretches the rest', async () => {
  const levels = [0, 51, 102, 204, 255];
  const source = (await setUp()).feed(
    packAlpha(
      paint(5, 1, (x) => [0, 0, 0, levels[x]]),
      'left',
    ),
  );
  const { data } = await stored(source.pipe(alphaMask({ choke: 0.25, cutoff: 0 })));
  expect([...data.filter((_, index) => index % 4 === 3)]).toEqual([0, 0, 51, 187, 255]);
});
