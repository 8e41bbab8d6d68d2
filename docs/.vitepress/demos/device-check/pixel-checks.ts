import { capture, Display, FrameSource, Picture } from 'framepipe';
import { gaussianBlur } from 'framepipe/filters';
import { BARS, OPAQUE, planesOf, TRANSLUCENT, type Coding } from './bars.js';
import { barsImage, barsPicture, errorOf, expectBars, within, type Check } from './check.js';

const SIZE = [640, 360] as const;
const CODED = { codedWidth: SIZE[0], codedHeight: SIZE[1] };
const BT709: Coding = { matrix: 'bt709', fullRange: false };
const FULL_BT601: Coding = { matrix: 'smpte170m', fullRange: true };

const bytesOf = (coding: Coding): Uint8Array => Uint8Array.from(planesOf(BARS, SIZE, coding), Math.round);

function pushed(name: string, allowed: number, push: (source: FrameSource) => void, bars = OPAQUE): Check {
  return {
    name,
    run(context) {
      const source = new FrameSource({ context });
      push(source);
      return expectBars(source, bars, allowed);
    },
  };
}

function canvasOf(image?: ImageData): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE[0], height: SIZE[1] });
  if (image) canvas.getContext('2d')!.putImageData(image, 0, 0);
  return canvas;
}

export const COLOUR: Check[] = [
  pushed('BT.709 planes', 2, (source) =>
    source.push(bytesOf(BT709), { format: 'I420', ...CODED, colorSpace: BT709 }),
  ),
  pushed('Full-range BT.601 planes', 2, (source) =>
    source.push(bytesOf(FULL_BT601), { format: 'I420', ...CODED, colorSpace: FULL_BT601 }),
  ),
  pushed('Ten-bit planes', 2, (source) => {
    const words = Uint16Array.from(planesOf(BARS, SIZE, BT709), (level) => Math.round(4 * level));
    source.push(words, { format: 'I420P10', ...CODED, colorSpace: BT709 });
  }),
  {
    ...pushed('A VideoFrame', 4, (source) => {
      const colorSpace = { ...BT709, primaries: 'bt709', transfer: 'bt709' } as const;
      const frame = new VideoFrame(bytesOf(BT709), { format: 'I420', ...CODED, colorSpace, timestamp: 0 });
      source.push(frame);
      frame.close();
    }),
    needs: ({ webCodecs }) => webCodecs,
  },
  {
    name: 'One-pixel stripes, 3840 wide',
    async run(context) {
      const data = new Uint8Array(3840 * 2).map((_, at) => 255 * (at % 2));
      const source = new FrameSource({ context });
      source.push(data, { format: 'GREY', codedWidth: 3840, codedHeight: 2 });
      const { data: read } = await capture(source);
      return within(1, Math.max(...data.map((level, at) => Math.abs(read[4 * at]! - level))));
    },
  },
  {
    name: 'A blur',
    run: async (context) =>
      expectBars(
        (await barsPicture(context, OPAQUE)).pipe(gaussianBlur({ blurRadiusInPixels: 8 })),
        OPAQUE,
        2,
      ),
  },
];

export const ALPHA: Check[] = [
  pushed('A canvas', 2, (source) => source.push(canvasOf(barsImage(TRANSLUCENT))), TRANSLUCENT),
  {
    name: 'A PNG',
    async run(context) {
      const png = await new Promise<Blob | null>((resolve) =>
        canvasOf(barsImage(TRANSLUCENT)).toBlob(resolve),
      );
      return expectBars(await Picture.load(png!, { context }), TRANSLUCENT, 2);
    },
  },
  {
    name: 'A display',
    async run(context) {
      const shown = canvasOf();
      (await barsPicture(context, TRANSLUCENT)).pipe(new Display(shown));
      context.render();
      const copy = canvasOf().getContext('2d')!;
      copy.drawImage(shown, 0, 0);
      return within(2, errorOf(copy.getImageData(0, 0, ...SIZE), TRANSLUCENT));
    },
  },
];
