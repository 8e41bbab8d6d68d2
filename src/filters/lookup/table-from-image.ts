import { FramepipeError, show } from '../../base/errors.js';
import { isPixels, type PixelsLike } from '../../media/pictures.js';
import { checkOptions, type ParamSpecs } from '../../base/params.js';
import { tableOfCube, type ColorTable } from './color-table.js';
import { LAYOUT_NAMES, layoutsFor, pixelOf, type CubeLayout, type TableLayout } from './layout.js';

const OPTIONS = {
  layout: { type: 'choice', options: LAYOUT_NAMES, default: undefined },
} as const satisfies ParamSpecs;

/** Read in the wrong layout, a table is several times as rough. Anything less tells nothing. */
const CLEARLY = 2;

/**
 * Reads a 3D LUT from the 8-bit pixels of a Hald image or of tiles, with 2 to 256 entries along an axis. A square
 * such as 512×512 can be either, so the layout is the one in which its colours run smoothly.
 *
 * @throws `INVALID_TABLE` if the size fits no {@link TableLayout}, if the colours contradict the `layout` that you
 * name, or if neither reading is clearly smoother and you name none.
 */
export function tableFromImage(image: PixelsLike, options: { layout?: TableLayout } = {}): ColorTable {
  const { layout } = checkOptions('tableFromImage', OPTIONS, options);
  if (!isPixels(image) || image.data.length !== image.width * image.height * 4) {
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      `tableFromImage was given ${show(image)}. Pass RGBA bytes as { width, height, data }, as capture() gives them.`,
    );
  }
  if (image.colorSpace === 'display-p3')
    throw new FramepipeError(
      'INVALID_TABLE',
      "A table's numbers are sRGB, and these are Display P3. Capture it with { colorSpace: 'srgb' }.",
    );
  const size = [image.width, image.height] as const;
  const named = layout && layoutsFor(size, [layout])[0];
  const evident = smoothest(layoutsFor(size, LAYOUT_NAMES), image);
  const cube = named ?? evident;
  if (cube && (!evident || evident.layout === cube.layout))
    return tableOfCube(new Uint8Array(image.data), cube);
  const problem = evident
    ? `is laid out as '${evident.layout}', not '${layout}'. Leave layout out`
    : "is smooth neither as 'tiles' nor as 'hald'. If it is a table, name its layout";
  throw new FramepipeError('INVALID_TABLE', `The ${size.join('×')} image ${problem}.`);
}

function smoothest([first, second]: CubeLayout[], image: PixelsLike): CubeLayout | undefined {
  if (!second) return first;
  const [a, b] = [roughness(first!, image), roughness(second, image)];
  return a * CLEARLY <= b ? first : b * CLEARLY <= a ? second : undefined;
}

/** How much entries differ from the next in green and in blue, which is where the layouts disagree. */
function roughness(cube: CubeLayout, { data }: PixelsLike): number {
  const { side } = cube;
  let sum = 0;
  for (let blue = 1; blue < side; blue++) {
    for (let green = 1; green < side; green++) {
      // One red for each pair is sample enough.
      const red = (7 * green + 13 * blue) % side;
      const here = 4 * pixelOf(cube, red, green, blue);
      for (const there of [4 * pixelOf(cube, red, green - 1, blue), 4 * pixelOf(cube, red, green, blue - 1)])
        for (let channel = 0; channel < 3; channel++)
          sum += Math.abs(data[here + channel]! - data[there + channel]!);
    }
  }
  return sum;
}
