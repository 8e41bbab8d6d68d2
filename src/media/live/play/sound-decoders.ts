import { lazy } from '../../../base/lazy.js';
import { readsAudioData } from '../../sound/audio-data.js';
import type { PcmBlock } from '../../sound/pcm.js';
import type { SoundFormat, SoundPacket } from '../packets.js';

/** In seconds: how much is decoded at a time where there is no `AudioDecoder`. */
const BATCH = 0.2;
/** A packet leans on those before it. */
const LEAD_IN_PACKETS = 5;

export interface SoundDecoder {
  /** How many seconds of packets it may hold back. */
  readonly wait: number;
  decode(packet: SoundPacket): void;
  close(): void;
}

interface SoundOutput {
  block(block: PcmBlock): void;
  failed(cause: unknown): void;
}

export async function openSoundDecoder(format: SoundFormat, output: SoundOutput): Promise<SoundDecoder> {
  const { kind, config } = format;
  if (kind === 'alaw' || kind === 'ulaw')
    return { wait: 0, decode: (packet) => output.block(expandG711(packet)), close() {} };
  const mayDecode = typeof AudioDecoder !== 'undefined' && readsAudioData();
  const isSupported = mayDecode && (await AudioDecoder.isConfigSupported(config)).supported;
  return isSupported ? packetDecoder(format, output) : batchDecoder(output);
}

/** By the segments of G.711's tables 1 and 2. */
export function expandG711({ format: { kind, config }, data, time }: SoundPacket): PcmBlock {
  const { sampleRate, numberOfChannels } = config;
  const valueOf = (byte: number): number => {
    const code = byte ^ (kind === 'alaw' ? 0xd5 : 0xff);
    const [segment, step] = [(code >> 4) & 7, code & 15];
    const alaw = segment ? (16 * step + 264) << (segment - 1) : 16 * step + 8;
    return ((code & 0x80 ? -1 : 1) * (kind === 'alaw' ? alaw : ((8 * step + 132) << segment) - 132)) / 32768;
  };
  const length = Math.floor(data.length / numberOfChannels);
  const channels = Array.from({ length: numberOfChannels }, (_, channel) =>
    Float32Array.from({ length }, (_, frame) => valueOf(data[frame * numberOfChannels + channel]!)),
  );
  return { time, sampleRate, channels };
}

function packetDecoder({ config }: SoundFormat, output: SoundOutput): SoundDecoder {
  // Chromium times its results by counting samples, which hides gaps.
  const times: number[] = [];
  const decoder = new AudioDecoder({
    output(data) {
      const channels = Array.from({ length: data.numberOfChannels }, (_, planeIndex) => {
        const plane = new Float32Array(data.numberOfFrames);
        data.copyTo(plane, { planeIndex, format: 'f32-planar' });
        return plane;
      });
      const block = { time: times.shift() ?? data.timestamp / 1e6, sampleRate: data.sampleRate, channels };
      data.close();
      output.block(block);
    },
    error: (cause) => output.failed(cause),
  });
  decoder.configure(config);
  return {
    wait: 0,
    decode({ data, time }) {
      if (decoder.state === 'closed') return;
      times.push(time);
      decoder.decode(new EncodedAudioChunk({ type: 'key', data, timestamp: Math.round(time * 1e6) }));
    },
    close: () => void (decoder.state === 'closed' || decoder.close()),
  };
}

/** Web Audio decodes only whole files, but does so on plain HTTP too. So it is given many small ones. */
function batchDecoder(output: SoundOutput): SoundDecoder {
  let [leadIn, batch]: [SoundPacket[], SoundPacket[]] = [[], []];
  let last = Promise.resolve();
  let isClosed = false;
  const decode = async (packets: SoundPacket[], time: number, seconds: number): Promise<void> => {
    const { writeMovie } = await lazy('sound', import('../record/write-movie.js'));
    let end = 0;
    const gapless = packets.map((packet) => ({
      ...packet,
      time: (end += packet.duration) - packet.duration,
    }));
    const { buffer } = await writeMovie({ pictures: [], sounds: gapless });
    const { sampleRate: own } = packets[0]!.format.config;
    // AAC at a low rate may hold a second, higher half.
    const sampleRate = packets[0]!.format.kind === 'aac' && own <= 24000 ? 2 * own : own;
    const decoded = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(buffer);
    const channels = Array.from({ length: decoded.numberOfChannels }, (_, channel) =>
      decoded.getChannelData(channel).slice(-Math.round(seconds * sampleRate)),
    );
    if (!isClosed) output.block({ time, sampleRate, channels });
  };
  return {
    wait: BATCH + 0.1,
    decode(packet) {
      batch.push(packet);
      const seconds = batch.reduce((sum, { duration }) => sum + duration, 0);
      if (seconds < BATCH) return;
      const packets = [...leadIn, ...batch];
      const { time } = batch[0]!;
      [leadIn, batch] = [packets.slice(-LEAD_IN_PACKETS), []];
      last = last
        .then(() => decode(packets, time, seconds))
        .catch((cause) => isClosed || output.failed(cause))
        .then();
    },
    close: () => void (isClosed = true),
  };
}
