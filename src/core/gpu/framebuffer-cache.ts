import type { Size } from '../../base/geometry.js';
import type { Texels } from '../../base/texels.js';
import type { Device, Texture } from './device.js';
import { Framebuffer } from './framebuffer.js';
import { TEXTURE_FORMATS, type TextureFormat } from './texture-format.js';

/** The state of a context's framebuffer cache. */
export interface CacheStats {
  /** Textures in the cache, in use or idle, and how many of them have been drawn into. */
  textures: number;
  framebuffers: number;
  /** Outstanding references: sources' current frames, kept results, history and what targets retain. */
  references: number;
  bytesInUse: number;
  idleBytes: number;
}

function keyOf(size: Size, format: TextureFormat): string {
  return `${size[0]}x${size[1]}${format}`;
}

export function bytesOf({ size, format, depth }: Texture): number {
  return size[0] * size[1] * (TEXTURE_FORMATS[format].bytes + (depth ? 4 : 0));
}

/** Exact-sized textures, reused by size and format. Idle ones past the budget go, oldest first. */
export class FramebufferCache {
  readonly all = new Set<Framebuffer>();
  private readonly idleByAge = new Set<Framebuffer>();
  private readonly idleByKey = new Map<string, Framebuffer[]>();
  private idleBytes = 0;

  constructor(
    readonly device: Device,
    private readonly budget: number,
  ) {}

  get stats(): CacheStats {
    const stats = {
      textures: this.all.size,
      framebuffers: 0,
      references: 0,
      bytesInUse: 0,
      idleBytes: this.idleBytes,
    };
    for (const { texture, references } of this.all) {
      if (texture.attachment) stats.framebuffers++;
      if (references) stats.bytesInUse += bytesOf(texture);
      stats.references += references;
    }
    return stats;
  }

  /** A framebuffer with one reference and undefined contents. */
  acquire(size: Size, format: TextureFormat): Framebuffer {
    let framebuffer = this.idleByKey.get(keyOf(size, format))?.at(-1);
    if (framebuffer) this.wake(framebuffer);
    else this.all.add((framebuffer = new Framebuffer(this.create(size, format), this.recycle)));
    return framebuffer.retain();
  }

  /** A framebuffer with one reference that holds `texels`. It is `reusable` itself if nobody else holds that. */
  upload(size: Size, format: TextureFormat, texels: Texels, reusable?: Framebuffer): Framebuffer {
    const fits =
      reusable?.references === 1 &&
      keyOf(reusable.texture.size, reusable.texture.format) === keyOf(size, format);
    const framebuffer = fits ? reusable.retain() : this.acquire(size, format);
    try {
      this.device.upload(framebuffer.texture, texels);
      return framebuffer;
    } catch (error) {
      framebuffer.release();
      throw error;
    }
  }

  /** Deletes idle textures until at most `bytes` of them are left. */
  trim(bytes = 0): void {
    for (const framebuffer of this.idleByAge) {
      if (this.idleBytes <= bytes) break;
      this.wake(framebuffer);
      this.all.delete(framebuffer);
      this.device.deleteTexture(framebuffer.texture);
    }
  }

  /** Deletes every texture, held or not. */
  dispose(): void {
    this.trim();
    for (const { texture } of this.all) this.device.deleteTexture(texture);
    this.all.clear();
  }

  /** If memory has run out, the idle textures may be what stands in the way. */
  private create(size: Size, format: TextureFormat): Texture {
    try {
      return this.device.createTexture(size, format);
    } catch {
      this.trim();
      return this.device.createTexture(size, format);
    }
  }

  private readonly recycle = (framebuffer: Framebuffer): void => {
    if (!this.all.has(framebuffer)) return;
    const key = keyOf(framebuffer.texture.size, framebuffer.texture.format);
    const alike = this.idleByKey.get(key) ?? [];
    alike.push(framebuffer);
    this.idleByKey.set(key, alike);
    this.idleByAge.add(framebuffer);
    this.idleBytes += bytesOf(framebuffer.texture);
    if (this.idleBytes > this.budget) this.trim(this.budget);
  };

  private wake(framebuffer: Framebuffer): void {
    const key = keyOf(framebuffer.texture.size, framebuffer.texture.format);
    const alike = this.idleByKey.get(key)!;
    alike.splice(alike.lastIndexOf(framebuffer), 1);
    if (!alike.length) this.idleByKey.delete(key);
    this.idleByAge.delete(framebuffer);
    this.idleBytes -= bytesOf(framebuffer.texture);
  }
}
