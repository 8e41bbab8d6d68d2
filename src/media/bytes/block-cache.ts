const BLOCK_BYTES = 2 ** 16;

interface Block {
  readonly bytes: Uint8Array;
  /** A block is filled from its start. */
  filled: number;
}

/** The parts of a file that were used last. */
export class BlockCache {
  /** By number, the least recently used first. */
  private readonly blocks = new Map<number, Block>();

  constructor(private readonly maxBytes: number) {}

  /** What it has from `start` to the end of that block, which may be nothing. */
  read(start: number): Uint8Array {
    const block = this.touch(Math.floor(start / BLOCK_BYTES));
    return block?.bytes.subarray(start % BLOCK_BYTES, block.filled) ?? new Uint8Array(0);
  }

  /** Where writing must begin for the first gap between `start` and `end` to be filled, if there is one. */
  gapIn(start: number, end: number): number | undefined {
    for (let index = Math.floor(start / BLOCK_BYTES); index * BLOCK_BYTES < end; index++) {
      const filled = this.blocks.get(index)?.filled ?? 0;
      const at = index * BLOCK_BYTES + filled;
      if (filled < BLOCK_BYTES && at < end) return at;
    }
  }

  write(start: number, bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length;) {
      const [index, offset] = [Math.floor((start + done) / BLOCK_BYTES), (start + done) % BLOCK_BYTES];
      const part = bytes.subarray(done, done + BLOCK_BYTES - offset);
      const block = this.touch(index) ?? (offset ? undefined : this.add(index));
      if (block && offset <= block.filled) {
        block.bytes.set(part, offset);
        block.filled = Math.max(block.filled, offset + part.length);
      }
      done += part.length;
    }
  }

  clear(): void {
    this.blocks.clear();
  }

  private touch(index: number): Block | undefined {
    const block = this.blocks.get(index);
    if (this.blocks.delete(index)) this.blocks.set(index, block!);
    return block;
  }

  private add(index: number): Block {
    const { blocks } = this;
    if (blocks.size * BLOCK_BYTES >= this.maxBytes) blocks.delete(blocks.keys().next().value!);
    const block = { bytes: new Uint8Array(BLOCK_BYTES), filled: 0 };
    blocks.set(index, block);
    return block;
  }
}
