import type { Decoder, DecoderCallbacks, DecoderConfig, Packet } from '../decode/decoder.js';
import { mendConfig, PacketMender } from './mend.js';

/** How many packets may wait at the decoder's door. */
const MAX_QUEUED = 2;
/** How often the queue is looked at where no `dequeue` event tells of it, as before Chrome 106. */
const POLL_MS = 4;

/** WebCodecs' own decoder. */
export class BrowserDecoder implements Decoder {
  private readonly decoder: VideoDecoder;
  private config!: DecoderConfig;
  private mender?: PacketMender;
  private wake?: () => void;

  constructor(callbacks: DecoderCallbacks) {
    this.decoder = new VideoDecoder(callbacks);
  }

  static async isConfigSupported(config: DecoderConfig): Promise<{ supported?: boolean }> {
    if (!('VideoDecoder' in globalThis)) return {};
    // It rejects for a name that it does not know, such as a newer colour space's.
    return VideoDecoder.isConfigSupported(mendConfig(config)).catch(() => ({}));
  }

  configure(config: DecoderConfig): void {
    this.config = config;
    this.decoder.configure(mendConfig(config));
  }

  async decode(packet: Packet): Promise<void> {
    const { decoder } = this;
    // A decoder that has failed is closed a moment before it says why.
    if (decoder.state === 'closed') return;
    const data = (this.mender ??= new PacketMender(this.config)).mend(packet);
    if (data) decoder.decode(new EncodedVideoChunk({ ...packet, data }));
    while (decoder.state === 'configured' && decoder.decodeQueueSize > MAX_QUEUED) await this.dequeued();
  }

  flush(): Promise<void> {
    this.mender = undefined;
    return this.decoder.flush();
  }

  close(): void {
    if (this.decoder.state !== 'closed') this.decoder.close();
    this.wake?.();
  }

  private dequeued(): Promise<void> {
    return new Promise((resolve) => {
      this.wake = () => resolve();
      if (Reflect.has(this.decoder, 'ondequeue')) this.decoder.ondequeue = this.wake;
      else setTimeout(this.wake, POLL_MS);
    });
  }
}
