/**
 * Buffers for a run of frames, filled again once they are given back. A fresh one for each frame would be
 * zeroed, paged in, and set off a full garbage collection every few frames.
 */
export class SpareBuffers {
  private readonly spares: ArrayBuffer[] = [];

  /** It keeps at most `limit` of them. */
  constructor(private readonly limit = Infinity) {}

  readonly take = (length: number): Uint8Array<ArrayBuffer> => {
    const spare = this.spares.pop();
    return spare?.byteLength === length ? new Uint8Array(spare) : new Uint8Array(length);
  };

  give(...buffers: ArrayBuffer[]): void {
    this.spares.push(...buffers.slice(0, this.limit - this.spares.length));
  }
}
