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

/** Framebuffers hold the top row first, and the canvas the bottom row. */
export function viewportOf(rect: Rect, { target, area, origin }: RenderTarget): Rect {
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
): DrawCall {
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
    textures: patches.map(({ framebuffer }) => framebuffer.texture),
    samplings: shader.samplings,
    blend,
    depth,
    backdrop: stage.backdrop,
    primitive: stage.geometry?.primitive ?? 'triangles',
    vertices: stage.geometry?.vertices ?? 3,
  };
}

/** Runs `region` of a pass, but for any draws that failed. The planner keeps depth and backdrops off the canvas. */
export function paint(
  { device, cache }: GpuResources,
  calls: readonly (DrawCall | undefined)[],
  background: Color | undefined,
  placement: RenderTarget,
  region: readonly Rect[] = [placement.area],
  keepsRest = false,
): void {
  const { target } = placement;
  if (target && !keepsRest) device.invalidate(target, 'COLOR_ATTACHMENT0');
  if (background) for (const rect of region) device.clear(target, viewportOf(rect, placement), background);
  const hasDepth = calls.some((call) => call?.depth);
  if (hasDepth) device.clearDepth(target!);
  for (const call of calls) {
    if (!call || isEmpty(call.viewport)) continue;
    // Of the target's size, so that one texture serves every layer. Only this layer's bounds are copied.
    const copy = call.backdrop ? cache.acquire(target!.size, target!.format) : undefined;
    try {
      if (copy) device.copy(target!, copy.texture, call.clip ?? call.viewport);
      device.draw(call, copy?.texture);
    } finally {
      copy?.release();
    }
  }
  if (hasDepth) device.invalidate(target!, 'DEPTH_ATTACHMENT');
  if (target?.format === 'rgba8mip') device.generateMipmaps(target);
}
