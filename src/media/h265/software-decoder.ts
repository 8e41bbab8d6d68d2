import { FramepipeError } from '../../base/errors.js';
import type { Decoder, DecoderCallbacks, DecoderConfig, Packet } from '../decode/decoder.js';
import type { Library } from './coding-tools.js';
import { leaseBundled, leaseLibde265 } from './decoder-worker.js';
import { Inspector, type CodedPicture } from './inspector.js';
import { readRecord } from './nal-units.js';
import { isH265, unitsOf } from './packet-units.js';
import type { Picture } from './picture.js';
import { ReplayBuffer } from './replay-buffer.js';
import { hasUndecodedBlock } from './slice-coverage.js';
import type { Lease } from './worker-pool.js';

/** How many pictures the worker is given ahead, so that it never waits for the page. A live stream has fewer. */
const [AHEAD, LIVE_AHEAD] = [3, 1];

interface HeldPicture {
  readonly picture: Picture;
  readonly order: number;
  readonly timestamp: number;
}

/** Decodes H.265 in WebAssembly, in a worker: with the bundled decoder, or with libde265 where only that is exact. */
export class SoftwareDecoder implements Decoder {
  private config!: DecoderConfig;
  private inspector!: Inspector;
  private library: Library = 'bundled';
  private worker?: Lease;
  private readonly spares: ArrayBuffer[] = [];
  private readonly replay = new ReplayBuffer();
  private readonly requests: Promise<void>[] = [];
  /** The reorder buffer, in presentation order. */
  private readonly held: HeldPicture[] = [];
  private isClosed = false;

  constructor(private readonly callbacks: DecoderCallbacks) {}

  static isConfigSupported(config: DecoderConfig): { supported: boolean } {
    return { supported: isH265(config) };
  }

  configure(config: DecoderConfig): void {
    this.config = config;
    this.inspector = new Inspector(config.optimizeForLatency);
    if (config.description) this.inspector.remember(readRecord(config.description).units);
  }

  async decode({ data, timestamp }: Packet): Promise<void> {
    try {
      const coded = this.inspector.inspect(unitsOf(data, this.config));
      if (!coded) return;
      this.replay.add(coded);
      if (!this.worker || coded.obstacles[this.library]) await this.startWorkerFor(coded, timestamp);
      else this.request(coded, timestamp);
    } catch (error) {
      // What came before a fault is given before it is thrown.
      await this.settle();
      this.release(0, timestamp);
      throw error;
    }
    if (this.requests.length > (this.config.optimizeForLatency ? LIVE_AHEAD : AHEAD))
      await this.requests.shift();
  }

  async flush(): Promise<void> {
    this.inspector.reset();
    await this.settle();
    this.release(0);
  }

  close(): void {
    this.isClosed = true;
    this.worker?.release();
  }

  /** Starts the library that suits the latest picture, and brings it up to there. */
  private async startWorkerFor(latest: CodedPicture, timestamp: number): Promise<void> {
    const { bundled, libde265 } = latest.obstacles;
    const library = bundled ? 'libde265' : 'bundled';
    const pictures = this.replay.pictures();
    const blocked = [latest, ...pictures].find(({ obstacles }) => obstacles[library]);
    if (blocked || !pictures.length) {
      const tools = new Set([bundled, libde265, blocked?.obstacles[library]].filter(Boolean));
      throw new FramepipeError(
        'UNSUPPORTED',
        `The video is H.265 with ${[...tools].join(' and ')}, which neither this browser nor a WASM decoder gets right. Encode it without, or as H.264.`,
      );
    }
    await this.settle();
    const worker = await (bundled ? leaseLibde265(bundled) : leaseBundled());
    this.worker?.release();
    [this.worker, this.library] = [worker, library];
    if (this.isClosed) return worker.release();
    // The last decoder has given these already.
    for (const earlier of pictures.slice(0, -1)) await this.send(earlier);
    this.request(pictures.at(-1)!, timestamp);
  }

  private request(coded: CodedPicture, timestamp: number): void {
    const request = this.send(coded).then((picture) => {
      if (this.isClosed) return;
      if (!picture || (coded.mayLackSlices && hasUndecodedBlock(picture))) {
        this.release(0, timestamp);
        this.close();
        throw new Error('A picture is damaged.');
      }
      if (coded.startsSequence) this.release(0);
      this.held.push({ picture, timestamp, order: coded.order });
      this.held.sort((a, b) => a.order - b.order);
      this.release(coded.sequence.reorderDepth);
    });
    this.requests.push(request.catch(this.callbacks.error));
  }

  private send({ bytes, restarts, isOpenKey }: CodedPicture): Promise<Picture | null> {
    return this.worker!.decode({ picture: { bytes, restarts, isOpenKey }, spares: this.spares.splice(0) });
  }

  private async settle(): Promise<void> {
    await Promise.all(this.requests.splice(0));
  }

  /** Outputs all but the last `kept` of the held pictures, and leaves out those from the time `limit` on. */
  private release(kept: number, limit = Infinity): void {
    for (const { picture, timestamp } of this.held.splice(0, this.held.length - kept)) {
      if (timestamp >= limit) continue;
      const { format, width: codedWidth, height: codedHeight, data } = picture;
      const close = (): void => void this.spares.push(data.buffer);
      this.callbacks.output({ format, codedWidth, codedHeight, timestamp, data, close });
    }
  }
}
