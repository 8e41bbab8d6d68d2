import { clearDepth, copyArea } from '../gpu/layering.js';
import type { Gpu } from './gpu.js';
import type { LayerCall } from './paint.js';

/** Issues draws that may need depth or a backdrop. The planner keeps those off the canvas. */
export function paintLayers({ device, cache }: Gpu, calls: readonly LayerCall[]): void {
  const inDepth = calls.find((call) => call.depth);
  if (inDepth) clearDepth(device, inDepth.target!);
  for (const call of calls) {
    if (!call.backdrop) {
      device.draw(call);
      continue;
    }
    // Of the target's size, so that one texture serves every layer. Only this layer's bounds are copied.
    const copy = cache.acquire(call.target!.size, call.target!.format);
    try {
      copyArea(device, call.target!, copy.texture, call.viewport);
      const backdrop = { texture: copy.texture, sampling: { filter: 'nearest', wrap: 'clamp' } } as const;
      device.draw({ ...call, textures: [...call.textures, backdrop] });
    } finally {
      copy.release();
    }
  }
}
