import type * as Av from 'node-av';
import type {
  Decoder,
  DecoderCallbacks,
  DecoderClass,
  DecoderConfig,
  Packet,
} from '../media/decode/decoder.js';
import { SpareBuffers } from '../media/spare-buffers.js';
import { PlaneCopier } from './plane-copier.js';

/** FFmpeg's decoders, in the shape of WebCodecs'. */
export function ffmpegDecoder(av: typeof Av): DecoderClass {
  const ids: [name: RegExp, id: Av.AVCodecID][] = [
    [/^avc[13]/, av.AV_CODEC_ID_H264],
    [/^h(ev|vc)1/, av.AV_CODEC_ID_HEVC],
    [/^vp8/, av.AV_CODEC_ID_VP8],
    [/^vp09/, av.AV_CODEC_ID_VP9],
    [/^av01/, av.AV_CODEC_ID_AV1],
    [/^ap(c[ohsn]|4[hx])/, av.AV_CODEC_ID_PRORES],
  ];
  const codecOf = ({ codec }: DecoderConfig): Av.Codec | null | undefined => {
    const id = ids.find(([name]) => name.test(codec))?.[1];
    return id && av.Codec.findDecoder(id);
  };
  const check = (code: number): void => av.FFmpegError.throwIfError(code);
  const copier = new PlaneCopier(av);

  return class implements Decoder {
    private readonly context = new av.CodecContext();
    private readonly packet = new av.Packet();
    private readonly frame = new av.Frame();
    private readonly buffers = new SpareBuffers();
    /** FFmpeg works on another thread, so nothing may be freed until it has answered. */
    private working: Promise<unknown> = Promise.resolve();
    private isClosed = false;

    constructor(private readonly callbacks: DecoderCallbacks) {}

    static isConfigSupported(config: DecoderConfig): { supported: boolean } {
      return { supported: !!codecOf(config) };
    }

    async configure(config: DecoderConfig): Promise<void> {
      const { context } = this;
      const { codedWidth = 0, codedHeight = 0, description } = config;
      const codec = codecOf(config)!;
      this.packet.alloc();
      this.frame.alloc();
      context.allocContext3(codec);
      Object.assign(context, { width: codedWidth, height: codedHeight });
      if (description) context.extraData = Buffer.from(description);
      // ProRes has its depth in its name.
      if (codec.id === av.AV_CODEC_ID_PRORES) context.codecTag = Buffer.from(config.codec).readUInt32LE();
      // Else H.264 that does not say how far it reorders loses a B-frame.
      const options = av.Dictionary.fromObject({ strict: av.FF_COMPLIANCE_STRICT });
      check(await (this.working = context.open2(codec, options).finally(() => options.free())));
    }

    async decode({ type, data, timestamp }: Packet): Promise<void> {
      const { packet } = this;
      packet.data = Buffer.from(data.buffer, data.byteOffset, data.length);
      packet.isKeyframe = type === 'key';
      packet.pts = BigInt(timestamp);
      await (this.working = this.send(packet).finally(() => packet.unref()));
    }

    async flush(): Promise<void> {
      await (this.working = this.send(null).then(() => this.context.flushBuffers()));
    }

    close(): void {
      this.isClosed = true;
      const free = (): void => {
        this.context.freeContext();
        this.packet.free();
        this.frame.free();
      };
      this.working.then(free, free);
    }

    private async send(packet: Av.Packet | null): Promise<void> {
      const { context, frame, buffers } = this;
      check(await context.sendPacket(packet));
      while (!this.isClosed) {
        const code = await context.receiveFrame(frame);
        if (code === av.AVERROR_EAGAIN || code === av.AVERROR_EOF) return;
        check(code);
        const planes = copier.copy(frame, buffers.take);
        const close = (): void => buffers.give(planes.data.buffer);
        this.callbacks.output({ ...planes, timestamp: Number(frame.pts), close });
      }
    }
  };
}
