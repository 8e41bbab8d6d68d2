import { WasmDecoder, type Picture } from './wasm-decoder.js';

export interface DecodeRequest {
  /** One picture, of which the flags below are as in `CodedPicture`. Without it, the pictures that are held back are given up. */
  readonly bytes?: Uint8Array<ArrayBuffer>;
  readonly timestamp: number;
  readonly restarts?: boolean;
  readonly isOpenKey?: boolean;
  readonly isDue?: boolean;
}

export type TimedPicture = Picture & { readonly timestamp: number };

export interface DecodeResult {
  /** In the order of showing. After a failure, those that were due before the damaged picture. */
  readonly pictures: TimedPicture[];
  /** Nothing more is decoded until a picture that restarts. */
  readonly failed: boolean;
}

/** Decodes one stream, and gives each picture its timestamp. */
export class DecodeRun {
  private decoder?: WasmDecoder;
  /** Of the pictures that are still in the decoder, which come out in this order. */
  private timestamps: number[] = [];

  constructor(private readonly createDecoder: () => WasmDecoder) {}

  decode({ bytes, timestamp, restarts, isOpenKey, isDue }: DecodeRequest): DecodeResult {
    const earlier = restarts || !bytes ? this.flush() : [];
    try {
      if (restarts) this.start(bytes!, !!isOpenKey);
      if (!bytes || !this.decoder) return { pictures: earlier, failed: false };
      this.timestamps.push(timestamp);
      this.timestamps.sort((a, b) => a - b);
      // Left to itself, the decoder keeps each picture until the next one comes.
      const pictures = [...this.decoder.decode(bytes), ...(isDue ? this.decoder.flush() : [])];
      return { pictures: [...earlier, ...this.stamp(pictures)], failed: false };
    } catch {
      const saved = this.flush().filter((picture) => picture.timestamp < timestamp);
      return { pictures: [...earlier, ...saved], failed: true };
    }
  }

  private start(key: Uint8Array, isOpen: boolean): void {
    this.decoder = this.createDecoder();
    if (!isOpen) return;
    // Starting at such a picture, the decoder forgets its count and may then predict from the wrong pictures.
    // Meeting it a second time, in mid-stream, it keeps the count.
    this.decoder.decode(key);
    this.decoder.flush();
  }

  private flush(): TimedPicture[] {
    try {
      return this.stamp(this.decoder?.flush() ?? []);
    } catch {
      return [];
    } finally {
      this.decoder = undefined;
      this.timestamps = [];
    }
  }

  private stamp(pictures: Picture[]): TimedPicture[] {
    return pictures.map((picture) => ({ ...picture, timestamp: this.timestamps.shift() ?? Infinity }));
  }
}
