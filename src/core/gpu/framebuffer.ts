import type { Texture } from './device.js';

/** A texture with a count of its users. It goes back to where it came from when the last one lets go. */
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
