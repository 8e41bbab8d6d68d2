import { CustomAudioEncoder, EncodedPacket, registerEncoder, type AudioSample } from 'mediabunny';

/** WebCodecs' default length of an Opus packet. */
const PACKET_SECONDS = 0.02;

/**
 * The browser's own Opus encoder, driven with no `AudioData` ever read. Its delay is taken from the header that it
 * writes. WebKitGTK gives every packet the times of a whole sample, so packets are timed by their count.
 */
class UnmeasuredOpus extends CustomAudioEncoder {
  private encoder!: AudioEncoder;
  private start?: number;
  private packets = 0;

  static override supports(codec: string): boolean {
    return codec === 'opus';
  }

  init(): void {
    this.encoder = new AudioEncoder({
      output: (chunk, meta) => this.emit(chunk, meta),
      error: (error) => this.onError(error),
    });
    this.encoder.configure(this.config);
  }

  async encode(sample: AudioSample): Promise<void> {
    this.start ??= sample.timestamp;
    const data = sample.toAudioData();
    try {
      this.encoder.encode(data);
    } finally {
      data.close();
    }
    if (this.encoder.encodeQueueSize > 1) await new Promise((resolve) => (this.encoder.ondequeue = resolve));
  }

  flush(): Promise<void> {
    return this.encoder.flush();
  }

  close(): void {
    if (this.encoder.state !== 'closed') this.encoder.close();
  }

  private emit(chunk: EncodedAudioChunk, meta: EncodedAudioChunkMetadata | undefined): void {
    const header = meta?.decoderConfig?.description;
    if (header && !this.packets) this.start! -= preSkipOf(header);
    const timestamp = this.start! + this.packets++ * PACKET_SECONDS;
    this.onPacket(EncodedPacket.fromEncodedChunk(chunk).clone({ timestamp, duration: PACKET_SECONDS }), meta);
  }
}

/** In seconds, from section 5.1 of RFC 7845. */
function preSkipOf(header: AllowSharedBufferSource): number {
  const view = ArrayBuffer.isView(header)
    ? new DataView(header.buffer, header.byteOffset)
    : new DataView(header);
  return view.getUint16(10, true) / 48000;
}

let isAdded = false;

export function addUnmeasuredOpus(): void {
  if (!isAdded) registerEncoder(UnmeasuredOpus);
  isAdded = true;
}
