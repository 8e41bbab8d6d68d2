// A software rasteriser takes over twice as long to interpolate a texture as to read one texel. The pixels of a block
// share the few texels of an enlarged image, such as chroma, so those are read once and interpolated in GLSL.
import type { Size } from '../../base/geometry.js';
import type { StageWriter, Tap } from '../../core/index.js';
import { isTable } from '../tiling/areas.js';

/** In texels. A block that starts on a texel's centre must not be taken to start just before it. */
const SLACK = 1 / 512;

/** For a texel that holds two samples or four, where each lies. */
const SWIZZLES: Record<number, string[]> = { 2: ['rgrg', 'baba'], 4: ['rrrr', 'gggg', 'bbbb', 'aaaa'] };

/** A tap's value at each pixel of a block. */
export interface BlockRead {
  /** What the stages call it. */
  readonly name: string;
  /** They see `corner`, the block's first pixel. */
  readonly statements: readonly string[];
  readonly at: (column: number, row: number) => string;
}

/** Along one axis, the centre of pixel `n` lies `origin + n × step` texels past that of the first texel. */
interface Axis {
  readonly origin: number;
  readonly step: number;
  /** Of a block. */
  readonly pixels: number;
}

/** How the picture lies on a tap's texels, if that is upright, unclamped and the same for each pixel of a block. */
function axesOf({ read, transform: { map }, limit }: Tap, size: Size, block: Size): [Axis, Axis] | undefined {
  const { recipe } = read;
  const isInterpolated = recipe.kind === 'stored' ? !isTable(recipe) : recipe.format !== 'rgba32f';
  if (!isInterpolated || read.reach !== undefined || read.sampling || limit || map[1] || map[2]) return;
  const axes = [0, 1].map((axis): Axis => {
    const step = (map[3 * axis]! * recipe.size[axis]!) / size[axis]!;
    return { origin: map[4 + axis]! * recipe.size[axis]! + (step - 1) / 2, step, pixels: block[axis]! };
  });
  // An odd side's last pixel is repeated, which is no step.
  if (axes.every(({ step }, axis) => step > 0 && size[axis]! % 2 === 0)) return axes as [Axis, Axis];
}

/** How many samples a texel can hold abreast: a block's own, for an unscaled frame's luma or left-sited chroma, and else 1. */
export function lanesOf(tap: Tap, size: Size, block: Size): number {
  const { recipe } = tap.read;
  if (recipe.kind !== 'stored' || !('abreast' in recipe.provider) || size[0] % block[0]) return 1;
  const step = [1, 0.5][recipe.plane!] ?? NaN;
  const axes = axesOf(tap, size, block);
  const isPlain =
    axes?.every((axis) => Math.abs(axis.step - step) < 1e-9) && Math.abs(axes[0].origin) < SLACK;
  return isPlain && recipe.size[0] === step * size[0] ? step * block[0] : 1;
}

/** Takes over the tap if it is enlarged at least twice, or has its samples abreast. */
export function readBlock(
  writer: StageWriter,
  tap: Tap,
  size: Size,
  block: Size,
  isAbreast: boolean,
): BlockRead | undefined {
  const { recipe } = tap.read;
  const axes = axesOf(tap, size, block);
  const lanes = isAbreast ? lanesOf(tap, size, block) : 1;
  if (!axes || (lanes === 1 && axes.some(({ step }) => step > 0.501))) return;

  const [across, down] = axes;
  const unit = writer.draw.taps.indexOf(tap);
  const name = `fp_block${unit}`;
  writer.values.set(tap, name);
  writer.samplings[unit] = { filter: 'nearest', wrap: 'clamp' };
  const numbers = [
    across.origin,
    down.origin,
    across.step,
    down.step,
    ...recipe.size.map((side) => 1 / side),
  ];
  const [origin, step, texel] = writer.packer.vectors([2, 2, 2], () => numbers);
  const statements = [
    `vec2 ${name}past = ${origin} + corner * ${step}, ${name}first = floor(${name}past + ${SLACK});`,
    `${name}past -= ${name}first;`,
  ];
  const declare = (value: string, type = 'vec4'): string => {
    const variable = `${name}x${statements.length}`;
    statements.push(`${type} ${variable} = ${value};`);
    return variable;
  };
  const [xs, ys] = axes.map((axis, index) =>
    centresFor(axis, size[index]!).map((centre) =>
      declare(`(${name}first[${index}] + ${centre}) * ${texel}[${index}]`, 'float'),
    ),
  );
  const columns: string[][] = [];
  let texels: string[] = [];
  xs!.forEach((x, column) => {
    const lane = column % lanes;
    if (!lane) texels = ys!.map((y) => declare(writer.fetch(tap, `vec2(${x}, ${y})`)));
    // Past the edge, a texture repeats its last texel, whose first sample is not the last.
    const sampleOf = (value: string, row: number): string =>
      column < lanes
        ? `${value}.${SWIZZLES[lanes]![lane]}`
        : `${x} < 1.0 ? ${value} : ${columns.at(-1)![row]}`;
    columns.push(lanes > 1 ? texels.map((value, row) => declare(sampleOf(value, row))) : texels);
  });
  const rows = Array.from({ length: down.pixels }, (_, row) =>
    columns.map((texels) => declare(interpolated(texels, down, row, `${name}past.y`, `${step}.y`))),
  );
  return {
    name,
    statements,
    at: (column, row) => interpolated(rows[row]!, across, column, `${name}past.x`, `${step}.x`),
  };
}

/** Those of as many texels as any block lies among. */
function centresFor({ origin, step, pixels }: Axis, side: number): number[] {
  let count = 1;
  for (let corner = 0; corner < side; corner += pixels) {
    const start = origin + corner * step;
    const [first, last] = [Math.floor(start + SLACK / 2), Math.ceil(start + (pixels - 1) * step - SLACK)];
    count = Math.max(count, last - first + 1);
  }
  return Array.from({ length: count }, (_, index) => index + 0.5);
}

/** A block's `pixel`, from a line of texels. If all blocks lie alike on them, its weights are constants. */
function interpolated(
  texels: readonly string[],
  axis: Axis,
  pixel: number,
  past: string,
  step: string,
): string {
  const period = axis.step * axis.pixels;
  const place = axis.origin - Math.floor(axis.origin + SLACK) + pixel * axis.step;
  return texels.reduce((before, texel, index) => {
    if (Math.abs(period - Math.round(period)) > 1e-9)
      return `mix(${before}, ${texel}, clamp(${past} + ${pixel}.0 * ${step} - ${index - 1}.0, 0.0, 1.0))`;
    const weight = place - (index - 1);
    if (weight < SLACK) return before;
    return weight > 1 - SLACK ? texel : `mix(${before}, ${texel}, ${weight.toFixed(6)})`;
  });
}
