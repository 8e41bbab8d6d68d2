import type { Decoder, DecoderCallbacks, DecoderConfig, Packet } from '../decode/decoder.js';
import type { DecodeRequest } from './decode-run.js';
import { DecoderWorker } from './decoder-worker.js';
import { Inspector, refusal } from './inspector.js';
import { readRecord } from './nal-units.js';
import { isH265, unitsOf } from './packet-units.js';

/** How many pictures the worker is given ahead, so that it never waits for the page. A live stream has fewer. */
const [AHEAD, LIVE_AHEAD] = [3, 1];

/** Decodes H.265 in WebAssembly, in a worker. */
export class SoftwareDecoder implements Decoder {
  private readonly inspector = new Inspector();
  private readonly requests: Promise<void>[] = [];
  private config!: DecoderConfig;
  private worker?: DecoderWorker;
  private run = 0;
  private isClosed = false;

  constructor(private readonly callbacks: DecoderCallbacks) {}

  static isConfigSupported(config: DecoderConfig): { supported: boolean } {
    return { supported: isH265(config) };
  }

  async configure(config: DecoderConfig): Promise<void> {
    this.config = config;
    if (config.description) this.inspector.remember(readRecord(config.description).units);
    this.worker = await DecoderWorker.start();
    this.run = this.worker.openRun();
    if (this.isClosed) this.close();
  }

  async decode({ data, timestamp }: Packet): Promise<void> {
    try {
      const picture = this.inspector.inspect(unitsOf(data, this.config));
      if (picture?.hazard) throw refusal('The video', picture.hazard);
      if (picture) this.requests.push(this.request({ ...picture, timestamp }));
    } catch (error) {
      // What came before a fault is given before it is thrown.
      await this.request({ timestamp: 0 }, timestamp);
      throw error;
    }
    if (this.requests.length > (this.config.optimizeForLatency ? LIVE_AHEAD : AHEAD))
      await this.requests.shift();
  }

  flush(): Promise<void> {
    this.inspector.reset();
    this.requests.length = 0;
    return this.request({ timestamp: 0 });
  }

  close(): void {
    this.isClosed = true;
    this.worker?.dispose();
  }

  /** Pictures from `limit` on are left out. */
  private request(request: DecodeRequest, limit = Infinity): Promise<void> {
    const { worker, callbacks } = this;
    return worker!
      .decode(this.run, request)
      .then(({ pictures, failed }) => {
        for (const picture of pictures)
          if (picture.timestamp < limit) callbacks.output(worker!.frameOf(picture));
        if (failed) throw new Error('A picture is damaged.');
      })
      .catch(callbacks.error);
  }
}
