import type { FramepipeError } from '../../base/errors.js';
import type { DecodedFrame } from '../frames/decoded-frame.js';
import type { ColorSpace } from '../frames/frame-init.js';
import type { SoundPort } from '../sound/sound-port.js';
import { Packetizer } from './demux/packetizer.js';
import type { SeiMessage } from './demux/sei.js';
import type { LiveFormat } from './demux/sniff.js';
import type { LiveSource } from './net/connection.js';
import { Receiver, type ReceiverOptions } from './net/receiver.js';
import type { PicturePacket, SoundPacket } from './packets.js';
import { LiveClock } from './play/live-clock.js';
import { PacketBuffer } from './play/packet-buffer.js';
import { Pictures, type PicturesOptions } from './play/pictures.js';
import { RecentRate } from './play/recent.js';
import { SoundPlayer } from './play/sound-player.js';
import { realTime } from './real-time.js';
import { Recorder } from './record/recorder.js';
import type { LiveState, LiveStats } from './status.js';

/** In seconds. A raw stream has no timestamps to smooth it by. HLS's comes from its segments. */
const LATENCIES: Record<LiveFormat, number> = {
  flv: 0.3,
  mpegts: 0.3,
  fmp4: 0.3,
  hls: 0.3,
  h264: 0,
  h265: 0,
};
/** In seconds: how often it looks at who is watching, and at what can be let go of. */
const HOUSEKEEPING = 0.1;
/** In seconds: a stream has stalled if it shows nothing for this long, or for three of its frames. */
const STALL = 1;
const MAX_WAITING_SEI = 2 ** 12;

export interface SessionOptions extends ReceiverOptions, PicturesOptions {
  readonly colorSpace?: ColorSpace;
  /** How many seconds of the past are kept, for recordings. */
  readonly history: number;
}

export interface SessionHost {
  readonly soundPort: SoundPort;
  isWatched(): boolean;
  /** The frame is only lent. */
  show(frame: DecodedFrame, time: number): void;
  sei(message: SeiMessage): void;
  stateChanged(state: LiveState): void;
  soundBlocked(): void;
  /** The sound or a recording has failed. */
  warn(error: FramepipeError): void;
  /** The picture has failed. */
  failed(error: FramepipeError): void;
}

/** Plays a live stream: packets go from a receiver to a buffer, and from there to players as a clock says. */
export class LiveSession {
  state: LiveState = 'connecting';
  format?: LiveFormat;
  /** The target that was asked for, if any. */
  latency?: number;
  hasSound = false;
  readonly sound: SoundPlayer;
  private readonly clock = new LiveClock();
  private readonly buffer = new PacketBuffer();
  private readonly pictures: Pictures;
  private readonly receiver: Receiver;
  private readonly recorders = new Set<Recorder>();
  private readonly messages: SeiMessage[] = [];
  private readonly stopper = new AbortController();
  private readonly counts = {
    bytes: new RecentRate(),
    frames: new RecentRate(),
    dropped: 0,
    reconnections: 0,
  };
  /** The time of the present connection's first picture. */
  private connectedFrom?: number;
  /** The newest frame that was shown, or would have been, and when. */
  private progress = { time: -Infinity, at: -Infinity };
  private isComplete = false;
  private tidiedAt = -Infinity;
  private isTickDue = false;
  private timer?: { readonly id: ReturnType<typeof setTimeout>; readonly at: number };

  constructor(
    source: LiveSource,
    private readonly host: SessionHost,
    private readonly options: SessionOptions,
  ) {
    const { clock, counts } = this;
    const warn = (error: FramepipeError): void => host.warn(error);
    this.latency = options.latency;
    this.sound = new SoundPlayer(host.soundPort, {
      position: () => this.position,
      blocked: () => host.soundBlocked(),
      warn,
    });
    const pictures = (this.pictures = new Pictures(
      this.buffer,
      {
        show: (frame, time) => this.show(frame, time),
        dropped: (count) => (counts.dropped += count),
        changed: () => this.requestTick(),
        failed: (error) => host.failed(error),
      },
      options,
    ));
    const output = new Packetizer(
      {
        picture: (packet) => this.addPicture(packet),
        sound: (packet) => this.addSound(packet),
        bundle: (track, seconds) => clock.noteBundle(track, seconds, realTime()),
        sei: (message) => this.messages.length < MAX_WAITING_SEI && this.messages.push(message),
        warn,
      },
      { colorSpace: options.colorSpace, now: realTime },
    );
    this.receiver = new Receiver(
      source,
      {
        output,
        get hasPlayed() {
          return pictures.shown !== undefined;
        },
        received: (count) => counts.bytes.add(count, realTime()),
        identified: (format) => (this.format = format),
        reconnecting: () => {
          counts.reconnections++;
          this.connectedFrom = undefined;
          this.requestTick();
        },
      },
      options,
    );
    void this.receiver
      .run(this.stopper.signal)
      .catch((error: FramepipeError) => host.failed(error))
      .then(() => {
        this.isComplete = true;
        this.requestTick();
      });
  }

  /** The time that is due. */
  get position(): number {
    return this.clock.positionAt(realTime());
  }

  get target(): number {
    return this.latency ?? LATENCIES[this.format ?? 'flv'];
  }

  get stats(): LiveStats {
    const { counts, pictures, buffer, clock } = this;
    const newest = buffer.pictures.at(-1);
    const now = realTime();
    return {
      format: this.format!,
      videoCodec: newest?.format.config.codec,
      audioCodec: buffer.sounds.at(-1)?.format.config.codec,
      decoder: pictures.player?.decoder,
      bitrate: 8 * counts.bytes.over(2 + 2 * clock.bundleSeconds, now),
      frameRate: counts.frames.over(2, now),
      delay: Math.max(0, (newest?.time ?? -Infinity) - this.progress.time),
      dropped: counts.dropped,
      reconnections: counts.reconnections,
    };
  }

  /** For a capture. Unless the frame that is due is on show, it gives a promise of that. */
  wake(): Promise<void> | undefined {
    return this.pictures.watch(this.position);
  }

  /** Has the last key picture decoded again, since the frame on show is gone. */
  redraw(): void {
    this.pictures.stop();
    void this.wake();
    this.requestTick();
  }

  /** From the last key picture that is at least so many seconds old. */
  record(last: number): Recorder {
    const from = Math.min(this.position, this.buffer.pictures.at(-1)?.time ?? Infinity) - last;
    const recorder: Recorder = new Recorder(this.buffer.since(from), (error) => {
      if (this.recorders.delete(recorder) && error) this.host.warn(error);
    });
    this.recorders.add(recorder);
    return recorder;
  }

  /** Has what is due done once the present work is over. */
  requestTick(): void {
    if (!this.isTickDue) queueMicrotask(() => this.tick());
    this.isTickDue = true;
  }

  dispose(): void {
    this.stopper.abort();
    clearTimeout(this.timer?.id);
    this.pictures.close();
    this.sound.stop();
    this.recorders.clear();
    this.buffer.clear();
  }

  private addPicture(packet: PicturePacket): void {
    this.receiver.notePicture();
    this.connectedFrom ??= packet.time;
    this.clock.notePacket('picture', packet.decodeTime, realTime());
    this.buffer.addPicture(packet);
    for (const recorder of this.recorders) recorder.addPicture(packet);
    this.requestTick();
  }

  private addSound(packet: SoundPacket): void {
    this.hasSound = true;
    this.clock.notePacket('sound', packet.time, realTime());
    this.buffer.addSound(packet);
    this.sound.add(packet);
    for (const recorder of this.recorders) recorder.addSound(packet);
    this.requestTick();
  }

  private show(frame: DecodedFrame, time: number): void {
    this.progress = { time, at: realTime() };
    this.counts.frames.add(1, realTime());
    this.host.show(frame, time);
  }

  private tick(): void {
    this.isTickDue = false;
    if (this.stopper.signal.aborted) return;
    const { clock, pictures, sound, messages } = this;
    const now = realTime();
    clock.latency = Math.max(this.target, pictures.player?.leastLatency ?? 0);
    clock.soundNotice = sound.notice;
    const position = clock.positionAt(now);
    if (now - this.tidiedAt > 0.9 * HOUSEKEEPING) this.tidy(position, now);
    let next = pictures.advance(position, this.isComplete);
    if (pictures.shown !== undefined) {
      sound.advance(position);
      messages.sort((a, b) => a.time - b.time);
      while (messages[0] && messages[0].time <= position) this.host.sei(messages.shift()!);
      next = Math.min(next, messages[0]?.time ?? Infinity);
    }
    const state = this.stateAt(position, now);
    if (state !== this.state) this.host.stateChanged((this.state = state));
    // Once it has ended and is asleep, nothing keeps a process alive. A capture still wakes it.
    if (state !== 'ended' || pictures.player) this.tickBy(now + Math.min(HOUSEKEEPING, next - position || 0));
  }

  private tidy(position: number, now: number): void {
    const { pictures, buffer } = this;
    this.tidiedAt = now;
    const isOver = this.state === 'ended' && (pictures.shown ?? 0) >= buffer.dueAt(position) - 1e-3;
    if (!isOver && this.host.isWatched()) void pictures.watch(position);
    const time = pictures.isAsleep ? buffer.dueAt(position) : -Infinity;
    if (time > this.progress.time) this.progress = { time, at: now };
    buffer.trim(Math.min(position, buffer.pictures.at(-1)?.time ?? Infinity) - this.options.history);
  }

  private stateAt(position: number, now: number): LiveState {
    const { buffer, progress, pictures } = this;
    const [before, newest] = [buffer.at(buffer.end - 2), buffer.at(buffer.end - 1)];
    const isPlayed = position >= (newest?.time ?? -Infinity) && (pictures.player?.isDrained ?? true);
    if (this.state === 'ended' || (this.isComplete && isPlayed)) return 'ended';
    if (!this.isComplete && progress.time < (this.connectedFrom ?? Infinity) - 1e-3) return 'connecting';
    const period = Math.min(2, (newest?.decodeTime ?? 0) - (before?.decodeTime ?? Infinity));
    // The first frame is shown before it is due.
    const isFresh = now - progress.at < Math.max(STALL, 3 * period) || position < progress.time + STALL / 2;
    return isFresh ? 'playing' : 'stalled';
  }

  private tickBy(at: number): void {
    if (this.stopper.signal.aborted || (this.timer && this.timer.at <= at + 1e-3)) return;
    clearTimeout(this.timer?.id);
    const tick = (): void => {
      this.timer = undefined;
      this.tick();
    };
    this.timer = { id: setTimeout(tick, Math.ceil((at - realTime()) * 1e3)), at };
  }
}
