import { FramepipeError } from '../../base/errors.js';
import type { Size } from '../../base/geometry.js';
import type { Texels } from '../../base/texels.js';
import type { Device, Texture } from './device.js';
import { TEXTURE_FORMATS, type TextureFormat } from './texture-format.js';

/** So many bytes of idle textures are kept even if no recent plan has used them. */
const STALE_BYTES = 2 ** 23;
const MAX_CREDIT = 2 ** 26;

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

/** A texture with a reference count. It goes back to where it came from when the last user lets go. */
export class Framebuffer {
  references = 0;

  constructor(
    readonly texture: Texture,
    private readonly recycle?: (framebuffer: Framebuffer) => void,
  ) {}

  retain(): this {
    this.references++;
    return this;
  }

  release(): void {
    if (--this.references === 0) this.recycle?.(this);
  }
}

type Shape = Pick<Texture, 'size' | 'format' | 'depth'>;

const keyOf = ({ size, format }: Shape): string => `${size[0]}x${size[1]}${format}`;

export function bytesOf({ size, format, depth }: Shape): number {
  return size[0] * size[1] * (TEXTURE_FORMATS[format].bytes + (depth ? 4 : 0));
}

/** A pool of exact-sized textures, reused by size and format. Idle ones are evicted in LRU order. */
export class FramebufferCache {
  readonly all = new Set<Framebuffer>();
  /** Oldest first, each with how many plans there had been when it was last used. */
  private readonly idle = new Map<Framebuffer, number>();
  private readonly idleByKey = new Map<string, Framebuffer[]>();
  private idleBytes = 0;
  /** Of the colour of the textures in use. */
  private activeBytes = 0;
  /** Bytes that were just freed. An allocation that takes their place need not ask GL whether it fitted. */
  private credit = 0;

  constructor(
    readonly device: Device,
    private readonly limits: { readonly cacheBytes: number; readonly maxGpuBytes: number },
  ) {}

  get stats(): CacheStats {
    const stats = { textures: this.all.size, framebuffers: 0, references: 0, bytesInUse: 0 };
    for (const { texture, references } of this.all) {
      if (texture.attachment) stats.framebuffers++;
      if (references) stats.bytesInUse += bytesOf(texture);
      stats.references += references;
    }
    return { ...stats, idleBytes: this.idleBytes };
  }

  get room(): number {
    return this.limits.maxGpuBytes - this.activeBytes;
  }

  /** Throws unless so many bytes more may be in use. */
  checkRoom(bytes: number): void {
    if (bytes <= this.room) return;
    throw new FramepipeError(
      'TOO_LARGE',
      `The graph needs ${Math.ceil((this.activeBytes + bytes) / 2 ** 20)} MiB of GPU memory at once. Use smaller images or fewer, or raise the context's maxGpuBytes.`,
    );
  }

  /** A framebuffer with one reference and undefined contents. */
  acquire(size: Size, format: TextureFormat, isUpload = false): Framebuffer {
    this.device.checkSize(size, isUpload);
    const bytes = bytesOf({ size, format });
    this.checkRoom(bytes);
    let framebuffer = this.idleByKey.get(keyOf({ size, format }))?.at(-1);
    if (framebuffer) this.wake(framebuffer);
    else this.all.add((framebuffer = new Framebuffer(this.create(size, format, bytes), this.recycle)));
    this.activeBytes += bytes;
    return framebuffer.retain();
  }

  /** A framebuffer with one reference that holds `texels`. It is `reusable` itself if nobody else holds that. */
  upload(size: Size, format: TextureFormat, texels: Texels, reusable?: Framebuffer): Framebuffer {
    const fits = reusable?.references === 1 && keyOf(reusable.texture) === keyOf({ size, format });
    const framebuffer = fits ? reusable.retain() : this.acquire(size, format, true);
    try {
      this.device.use(() => this.device.upload(framebuffer.texture, texels));
      return framebuffer;
    } catch (error) {
      framebuffer.release();
      throw error;
    }
  }

  /** Deletes idle textures until at most `bytes` of them are left, but none that was used since plan `spared`. */
  trim(bytes = 0, spared = Infinity): void {
    for (const [framebuffer, plan] of this.idle) {
      if (this.idleBytes <= bytes || plan >= spared) break;
      this.wake(framebuffer);
      this.all.delete(framebuffer);
      this.device.deleteTexture(framebuffer.texture);
      // With some slack, for a size that grows as it is dragged.
      this.credit = Math.min(this.credit + 1.25 * bytesOf(framebuffer.texture), MAX_CREDIT);
    }
  }

  /** Deletes every texture, held or not. */
  dispose(): void {
    this.trim();
    for (const { texture } of this.all) this.device.deleteTexture(texture);
    this.all.clear();
  }

  private create(size: Size, format: TextureFormat, bytes: number): Texture {
    const { device } = this;
    // A new size suggests that old ones will not come again.
    this.trim(STALE_BYTES, device.counters.plans - 1);
    const checked = bytes > this.credit;
    if (!checked) this.credit -= bytes;
    return device.use(() => {
      try {
        return device.createTexture(size, format, checked);
      } catch {
        // If memory has run out, the idle textures may be what stands in the way.
        this.trim();
        this.credit = 0;
        return device.createTexture(size, format, true);
      }
    });
  }

  private readonly recycle = (framebuffer: Framebuffer): void => {
    if (!this.all.has(framebuffer)) return;
    const { size, format } = framebuffer.texture;
    this.activeBytes -= bytesOf({ size, format });
    const key = keyOf({ size, format });
    if (!this.idleByKey.get(key)?.push(framebuffer)) this.idleByKey.set(key, [framebuffer]);
    this.idle.set(framebuffer, this.device.counters.plans);
    this.idleBytes += bytesOf(framebuffer.texture);
    if (this.idleBytes > this.limits.cacheBytes) this.trim(this.limits.cacheBytes);
  };

  private wake(framebuffer: Framebuffer): void {
    const key = keyOf(framebuffer.texture);
    const alike = this.idleByKey.get(key)!;
    alike.splice(alike.lastIndexOf(framebuffer), 1);
    if (!alike.length) this.idleByKey.delete(key);
    this.idle.delete(framebuffer);
    this.idleBytes -= bytesOf(framebuffer.texture);
  }
}
