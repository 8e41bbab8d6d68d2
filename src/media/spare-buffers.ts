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

/** The same for jobs that may never come again, such as pictures: it keeps one buffer, until that is collected. */
export class WeakSpare {
  private spare?: WeakRef<ArrayBuffer>;

  take(length: number): Uint8Array<ArrayBuffer> {
    const spare = this.spare?.deref();
    this.spare = undefined;
    return new Uint8Array(spare?.byteLength === length ? spare : new ArrayBuffer(length));
  }

  give(buffer: ArrayBuffer): void {
    this.spare = new WeakRef(buffer);
  }
}
