import type { Abortable } from '../../base/abort.js';
import type { Color, Point } from '../../base/geometry.js';
import { checkNode, type GraphNode } from '../../core/index.js';
import { slowCall, numberList, type ParamSpecs } from '../../base/params.js';
import { readNode } from '../../readback/read-node.js';

/** For {@link pickKeyColor}. */
export interface PickOptions extends Abortable {
  /** Takes the average around this point instead, over 1/64 of each side. In 0…1. */
  at?: Point;
}

const OPTIONS = {
  at: {
    type: 'custom',
    default: undefined,
    expected: '[x, y], each from 0 to 1',
    check(value) {
      const point = numberList(value, 2);
      return point?.every((share) => share >= 0 && share <= 1) ? point : undefined;
    },
  },
} as const satisfies ParamSpecs;

/** The picture is read this small, which averages its noise away. */
const SIDE = 64;
const BORDER = 12;
/** A screen has at least this much between its largest and smallest channel, and fills this much of the border. */
const LEAST_CHROMA = 0.08;
const LEAST_SHARE = 0.2;
const HUES = 24;

/**
 * The colour of the screen in a node's picture, for `greenScreen`: the median of the commonest hue along its top
 * and sides. Where there is only grey it gives `undefined`, which `set` takes as the default.
 */
export function pickKeyColor(node: GraphNode, options: PickOptions = {}): Promise<Color | undefined> {
  return slowCall('pickKeyColor', OPTIONS, options, async ({ at }) => {
    checkNode(node);
    const { values } = await readNode(node, { size: [SIDE, SIDE] });
    const colorAt = (index: number): Color => [
      values[4 * index]! / 255,
      values[4 * index + 1]! / 255,
      values[4 * index + 2]! / 255,
    ];
    if (at) {
      const [x, y] = at.map((share) => Math.min(Math.floor(share * SIDE), SIDE - 1));
      return [colorAt(y! * SIDE + x!)].find(isColorful);
    }
    const border = Array.from({ length: SIDE * SIDE }, (_, index) => index).filter(
      (index) => index < BORDER * SIDE || (index + BORDER) % SIDE < 2 * BORDER,
    );
    const screen = ofCommonestHue(border.map(colorAt).filter(isColorful));
    return screen.length < LEAST_SHARE * border.length ? undefined : medianOf(screen);
  });
}

function isColorful(color: Color): boolean {
  return Math.max(...color) - Math.min(...color) >= LEAST_CHROMA;
}

/** The largest group of colours within 15° of one hue. */
function ofCommonestHue(colors: readonly Color[]): Color[] {
  const hues = colors.map(([red, green, blue]) =>
    Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue),
  );
  const step = (2 * Math.PI) / HUES;
  return Array.from({ length: HUES }, (_, hue) =>
    colors.filter((_, index) => Math.cos(hues[index]! - hue * step) >= Math.cos(step)),
  ).reduce((largest, group) => (group.length > largest.length ? group : largest));
}

function medianOf(colors: readonly Color[]): Color {
  const median = (channel: 0 | 1 | 2): number =>
    colors.map((color) => color[channel]).sort((a, b) => a - b)[colors.length >> 1]!;
  return [median(0), median(1), median(2)];
}
