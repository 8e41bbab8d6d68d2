import { confine, isEmpty, partOf, type Color, type Point, type Rect } from '../geometry.js';
import type { DrawCall, Texture } from '../gpu/device.js';
import type { Draw, PlanOptions } from '../plan/plan.js';
import type { Patch } from '../recipe/recipe.js';
import type { Gpu } from './gpu.js';

/** Where the pixels `area` of a pass go: into a texture of that size, or onto the canvas at `origin`. */
export interface Placement {
  readonly target: Texture | null;
  readonly area: Rect;
  readonly origin: Point;
}

export interface LayerCall extends DrawCall {
  /** It reads what lies under it, from the texture unit after its own. */
  readonly backdrop?: boolean;
}

/** Framebuffers hold the top row first, and the canvas the bottom row. */
function viewportOf(rect: Rect, { target, area, origin }: Placement): Rect {
  return target
    ? [rect[0] - area[0], rect[1] - area[1], rect[2], rect[3]]
    : [origin[0] + rect[0], origin[1] + area[3] - rect[1] - rect[3], rect[2], rect[3]];
}

/** Gets a draw ready, and touches no pixel. It throws if the shader or a uniform is at fault. */
export function callFor(
  gpu: Gpu,
  draw: Draw,
  options: PlanOptions,
  patches: readonly Patch[],
  placement: Placement,
): LayerCall {
  const { shader, program } = gpu.compile(draw, options);
  gpu.device.link(program);
  const { target, area } = placement;
  const { stage, at, blend, depth } = draw.layer;
  const shown = confine(area, at);
  const part = partOf(shown, at);
  const visible: Rect = target ? part : [part[0], part[1] + part[3], part[2], -part[3]];
  return {
    target,
    viewport: viewportOf(shown, placement),
    program,
    numbers: shader.numbers.fill({ visible, patches }),
    textures: draw.taps.map(({ sampling }, unit) => ({
      texture: patches[unit]!.framebuffer.texture,
      sampling,
    })),
    blend,
    depth,
    backdrop: stage.backdrop,
    primitive: stage.geometry?.primitive ?? 'triangles',
    vertices: stage.geometry?.vertices ?? 3,
  };
}

/** Issues the draws of one pass, in order. */
export type Painter = (gpu: Gpu, calls: readonly LayerCall[]) => void;

const paintPlainly: Painter = ({ device }, calls) => calls.forEach((call) => device.draw(call));

/** Runs one pass, but for any draws that failed. */
export function paint(
  gpu: Gpu,
  calls: readonly (LayerCall | undefined)[],
  background: Color | undefined,
  placement: Placement,
  painter = paintPlainly,
): void {
  const { target, area } = placement;
  if (background) gpu.device.clear(target, viewportOf(area, placement), background);
  painter(
    gpu,
    calls.filter((call): call is LayerCall => !!call && !isEmpty(call.viewport)),
  );
  if (target?.format === 'rgba8mip') gpu.device.renewMipmaps(target);
}
