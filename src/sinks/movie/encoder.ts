import { MkvOutputFormat, NullTarget, Output, type EncodedPacket } from 'mediabunny';

interface SampleSource<Sample> {
  add(sample: Sample): Promise<void>;
}

export interface PacketSource<Meta> {
  add(packet: EncodedPacket, meta?: Meta): Promise<void>;
  close(): void;
}

/**
 * Encodes samples into a track of a file. mediabunny cannot finish an output whose encoder has failed, so
 * the encoder runs in an output of its own that goes nowhere, and the file is given only its packets.
 */
export class Encoder<Sample extends { close(): void }, Meta> {
  /** Of all its packets so far. */
  bytes = 0;
  private readonly scratch = new Output({ format: new MkvOutputFormat(), target: new NullTarget() });
  private readonly samples: SampleSource<Sample>;
  private readonly started: Promise<void>;
  private stored = Promise.resolve();
  private flushed?: Promise<void>;

  constructor(
    private readonly track: PacketSource<Meta>,
    attach: (scratch: Output, store: (packet: EncodedPacket, meta?: Meta) => void) => SampleSource<Sample>,
  ) {
    this.samples = attach(this.scratch, (packet, meta) => {
      this.bytes += packet.byteLength;
      this.stored = this.stored.then(() => track.add(packet, meta));
      // The next `add` or `flush` rejects with it.
      this.stored.catch(() => undefined);
    });
    this.started = this.scratch.start();
  }

  /** Closes the sample, and resolves when both the encoder and the file have room for another. */
  async add(sample: Sample): Promise<void> {
    try {
      await this.started;
      await this.samples.add(sample);
      await this.stored;
    } finally {
      sample.close();
    }
  }

  /** Stores what the encoder still holds, and ends the track. */
  flush(): Promise<void> {
    return (this.flushed ??= this.started
      .then(() => this.scratch.finalize())
      .finally(() => this.stored.then(() => this.track.close())));
  }

  async cancel(): Promise<void> {
    await this.started;
    if (this.scratch.state === 'started') await this.scratch.cancel();
  }
}
