import type {
  Decoder,
  DecoderCallbacks,
  DecoderClass,
  DecoderConfig,
  Packet,
  PlanarFrame,
} from './decoder.js';

/** Alpha is in full range, though its stream does not say so. A decoder heeds this only if it has every tag. */
const ALPHA_TAGS = { fullRange: true, matrix: 'bt709', primaries: 'bt709', transfer: 'bt709' };

/** What one packet gave. */
export interface Output {
  readonly timestamp: number;
  readonly color: VideoFrame | PlanarFrame;
  /** Its luma is the alpha. */
  readonly alpha?: VideoFrame | PlanarFrame;
}

export function closeOutput({ color, alpha }: Partial<Output>): void {
  color?.close?.();
  alpha?.close?.();
}

type Pair = { -readonly [Half in keyof Output]?: Output[Half] } & { readonly hasAlpha: boolean };

/** Decodes a colour and an alpha stream with a decoder each, and pairs their frames. */
export class AlphaStreamDecoder implements Decoder {
  private readonly color: Decoder;
  private readonly alpha: Decoder;
  private readonly pairs: Pair[] = [];

  constructor(
    Plain: DecoderClass,
    private readonly output: (frame: Output) => void,
    error: DecoderCallbacks['error'],
    private readonly alphaRecord?: Uint8Array,
  ) {
    this.color = new Plain({ output: (frame) => this.receive('color', frame), error });
    this.alpha = new Plain({ output: (frame) => this.receive('alpha', frame), error });
  }

  async configure(config: DecoderConfig): Promise<void> {
    await Promise.all([
      this.color.configure(config),
      this.alpha.configure({
        ...config,
        description: this.alphaRecord ?? config.description,
        colorSpace: ALPHA_TAGS,
      }),
    ]);
  }

  async decode({ alpha, ...packet }: Packet & { alpha?: Uint8Array }): Promise<void> {
    this.pairs.push({ timestamp: packet.timestamp, hasAlpha: !!alpha });
    await Promise.all([this.color.decode(packet), alpha && this.alpha.decode({ ...packet, data: alpha })]);
  }

  async flush(): Promise<void> {
    await Promise.all([this.color.flush(), this.alpha.flush()]);
    this.pairs.splice(0).forEach(closeOutput);
  }

  close(): void {
    this.pairs.splice(0).forEach(closeOutput);
    try {
      this.color.close();
    } finally {
      this.alpha.close();
    }
  }

  private receive(half: 'color' | 'alpha', frame: VideoFrame | PlanarFrame): void {
    const { pairs } = this;
    const own = pairs.find(({ timestamp }) => timestamp === frame.timestamp);
    if (!own) return frame.close?.();
    own[half] = frame;
    // Packets before the first that has its colour were hidden ones.
    for (let at; (at = pairs.findIndex(({ color }) => color)) >= 0;) {
      if (pairs[at]!.hasAlpha && !pairs[at]!.alpha) return;
      pairs.splice(0, at).forEach(closeOutput);
      this.output(pairs.shift() as Output);
    }
  }
}
