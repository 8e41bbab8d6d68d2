import { EncodedPacketSink, type EncodedPacket } from 'mediabunny';
import { toBytes } from '../frames/planes.js';
import type { DecodeResult } from '../h265/decode-run.js';
import { DecoderWorker } from '../h265/decoder-worker.js';
import { Inspector, refusal } from '../h265/inspector.js';
import { readRecord, splitPacket } from '../h265/nal-units.js';
import type { MovieFile } from './movie-file.js';
import type { FrameReader, MovieFrame } from './movie-frame.js';

/** How many pictures the worker is given ahead, so that it never waits for the page. */
const PIPELINE_DEPTH = 4;

/** Decodes H.265 where the browser cannot. */
export class WasmReader implements FrameReader {
  private readonly packets: EncodedPacketSink;
  private readonly worker = DecoderWorker.start();

  constructor(
    private readonly file: MovieFile,
    private readonly config: VideoDecoderConfig,
  ) {
    this.packets = new EncodedPacketSink(file.video);
  }

  async *frames(from: number): AsyncGenerator<MovieFrame, void> {
    const { file } = this;
    const worker = await this.worker;
    const run = worker.openRun();
    /** Of the pictures that are on their way, by timestamp. */
    const durations = new Map<number, number>();
    try {
      for await (const { pictures, failed } of this.decodeFrom(from, run, durations)) {
        for (const picture of pictures) {
          const { timestamp } = picture;
          const span = file.frameIndex.spanOf(timestamp - file.start, durations.get(timestamp) ?? 0);
          const frame = { ...span, ...worker.frameOf(picture, file.upright) };
          // An edit list may hide pictures before the first.
          const isHidden =
            timestamp + (durations.get(timestamp) ?? 0) < file.start + 1e-6 && timestamp < file.start;
          durations.delete(timestamp);
          if (isHidden || (span.end <= from && span.end < file.frameIndex.duration)) frame.close();
          else yield frame;
        }
        if (failed) throw new Error('A picture is damaged.');
      }
    } finally {
      worker.closeRun(run);
    }
  }

  dispose(): void {
    this.worker.then(
      (worker) => worker.dispose(),
      () => {},
    );
  }

  /** What came before a fault is given before it is thrown. */
  private async *decodeFrom(
    from: number,
    run: number,
    durations: Map<number, number>,
  ): AsyncGenerator<DecodeResult, void> {
    const { file, packets } = this;
    const worker = await this.worker;
    const inspector = new Inspector();
    const results: Promise<DecodeResult>[] = [];
    const time = file.start + from + 1e-7;
    let packet: EncodedPacket | null = null;
    let fault: { cause: unknown } | undefined;
    try {
      const { description } = this.config;
      const record = description && readRecord(toBytes(description, "The track's H.265 record"));
      if (!record) throw new Error('The track has no H.265 record.');
      inspector.remember(record.units);
      const options = { verifyKeyPackets: true };
      packet = (await packets.getKeyPacket(time, options)) ?? (await packets.getFirstKeyPacket(options));
      for (; packet; packet = await packets.getNextPacket(packet)) {
        const { timestamp, duration, data } = packet;
        const picture = inspector.inspect(splitPacket(data, record.lengthBytes));
        if (picture?.hazard) throw refusal(file.name, picture.hazard);
        const isNeedless =
          picture?.isDisposable && file.frameIndex.spanOf(timestamp - file.start, duration).end <= from;
        if (!picture || isNeedless) continue;
        durations.set(timestamp, duration);
        results.push(worker.decode(run, { ...picture, timestamp }));
        if (results.length > PIPELINE_DEPTH) yield await results.shift()!;
      }
    } catch (cause) {
      fault = { cause };
    }
    const limit = packet?.timestamp ?? Infinity;
    for (const result of [...results, worker.decode(run, { timestamp: 0 })]) {
      const { pictures, failed } = await result;
      yield { pictures: pictures.filter(({ timestamp }) => timestamp < limit), failed };
    }
    if (fault) throw fault.cause;
  }
}
