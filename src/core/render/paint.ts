import { confine, isEmpty, partOf, type Color, type Point, type Rect } from '../../base/geometry.js';
import type { DrawCall, Texture } from '../gpu/device.js';
import type { Draw, PlanOptions } from '../compile/plan/plan.js';
import type { Patch } from '../recipe/recipe.js';
import { latest } from '../recipe/version.js';
import type { GpuResources } from './gpu-resources.js';

/** Where the pixels `area` of a pass go: into a texture of that size, or onto the canvas at `origin`. */
export interface RenderTarget {
  readonly target: Texture | null;
  readonly area: Rect;
  readonly origin: Point;
}

export interface LayerCall extends DrawCall {
  /** It reads what lies under it, from the texture unit after its own. */
  readonly backdrop?: boolean;
}

/** Framebuffers hold the top row first, and the canvas the bottom row. */
function viewportOf(rect: Rect, { target, area, origin }: RenderTarget): Rect {
  return target
    ? [rect[0] - area[0], rect[1] - area[1], rect[2], rect[3]]
    : [origin[0] + rect[0], origin[1] + area[3] - rect[1] - rect[3], rect[2], rect[3]];
}

/** Gets a draw ready, and touches no pixel. It throws if the shader or a uniform is at fault. */
export function callFor(
  gpu: GpuResources,
  draw: Draw,
  options: PlanOptions,
  patches: readonly Patch[],
  placement: RenderTarget,
): LayerCall {
  const { shader, program } = gpu.compile(draw, options);
  gpu.device.link(program);
  const { target, area } = placement;
  const { stage, at, blend, depth } = latest(draw.layer);
  const shown = confine(area, at);
  const part = partOf(shown, at);
  const visible: Rect = target ? part : [part[0], part[1] + part[3], part[2], -part[3]];
  return {
    target,
    viewport: viewportOf(shown, placement),
    program,
    uniforms: shader.packer.fill({ visible, patches }),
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

/** Runs one pass, but for any draws that failed. The planner keeps depth and backdrops off the canvas. */
export function paint(
  { device, cache }: GpuResources,
  calls: readonly (LayerCall | undefined)[],
  background: Color | undefined,
  placement: RenderTarget,
): void {
  const { target, area } = placement;
  if (target) device.invalidate(target, 'COLOR_ATTACHMENT0');
  if (background) device.clear(target, viewportOf(area, placement), background);
  const hasDepth = calls.some((call) => call?.depth);
  if (hasDepth) device.clearDepth(target!);
  for (const call of calls) {
    if (!call || isEmpty(call.viewport)) continue;
    // Of the target's size, so that one texture serves every layer. Only this layer's bounds are copied.
    const copy = call.backdrop ? cache.acquire(target!.size, target!.format) : undefined;
    try {
      if (copy) device.copy(target!, copy.texture, call.viewport);
      const backdrop =
        copy && ({ texture: copy.texture, sampling: { filter: 'nearest', wrap: 'clamp' } } as const);
      device.draw(backdrop ? { ...call, textures: [...call.textures, backdrop] } : call);
    } finally {
      copy?.release();
    }
  }
  if (hasDepth) device.invalidate(target!, 'DEPTH_ATTACHMENT');
  if (target?.format === 'rgba8mip') device.generateMipmaps(target);
}
