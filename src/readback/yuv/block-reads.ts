// A software rasteriser takes over twice as long to interpolate a texture as to read one texel. The pixels of a block
// share the few texels of an enlarged image, such as chroma, so those are read once and interpolated in GLSL.
import type { Size } from '../../base/geometry.js';
import type { StageWriter, Tap } from '../../core/index.js';
import { isTable } from '../tiling/areas.js';

/** In texels. A block that starts on a texel's centre must not be taken to start just before it. */
const SLACK = 1 / 512;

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

/** Takes over the tap, unless it is not enlarged at least twice, upright and unclamped. */
export function readBlock(writer: StageWriter, tap: Tap, size: Size, block: Size): BlockRead | undefined {
  const { read, transform, limit } = tap;
  const { recipe } = read;
  const isInterpolated = recipe.kind === 'stored' ? !isTable(recipe) : recipe.format !== 'rgba32f';
  if (!isInterpolated || read.reach !== undefined || read.sampling || limit) return;
  const [across, down] = [0, 1].map((axis): Axis => {
    const step = (transform.map[3 * axis]! * recipe.size[axis]!) / size[axis]!;
    const origin = transform.map[4 + axis]! * recipe.size[axis]! + (step - 1) / 2;
    return { origin, step, pixels: block[axis]! };
  }) as [Axis, Axis];
  // An odd side's last pixel is repeated, which is no step.
  const suits = ({ step }: Axis, axis: number): boolean => step > 0 && step < 0.501 && size[axis]! % 2 === 0;
  if (![across, down].every(suits) || transform.map[1] || transform.map[2]) return;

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
  const [xs, ys] = [across, down].map((axis, index) =>
    centresFor(axis, size[index]!).map((centre) =>
      declare(`(${name}first[${index}] + ${centre}) * ${texel}[${index}]`, 'float'),
    ),
  );
  const columns = xs!.map((x) => ys!.map((y) => declare(writer.fetch(tap, `vec2(${x}, ${y})`))));
  const rows = Array.from({ length: down.pixels }, (_, row) =>
    columns.map((texels) => declare(between(texels, down, row, `${name}past.y`, `${step}.y`))),
  );
  return {
    name,
    statements,
    at: (column, row) => between(rows[row]!, across, column, `${name}past.x`, `${step}.x`),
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
function between(texels: readonly string[], axis: Axis, pixel: number, past: string, step: string): string {
  const period = axis.step * axis.pixels;
  const place = axis.origin - Math.floor(axis.origin + SLACK) + pixel * axis.step;
  return texels.reduce((before, texel, index) => {
    if (Math.abs(period - Math.round(period)) > 1e-9)
      return `mix(${before}, ${texel}, clamp(${past} + ${pixel}.0 * ${step} - ${index - 1}.0, 0.0, 1.0))`;
    const weight = place - (index - 1);
    return weight < SLACK
      ? before
      : weight > 1 - SLACK
        ? texel
        : `mix(${before}, ${texel}, ${weight.toFixed(6)})`;
  });
}
