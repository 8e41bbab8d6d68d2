import { FramepipeError } from '../../../base/errors.js';
import type { StreamFormat } from '../../decode/stream.js';
import { ElementImporter } from '../../frames/element-importer.js';
import type { UploadTarget } from '../../frames/upload-target.js';
import { watchFrames } from '../../frames/video-element.js';
import { FragmentWriter } from '../record/fragment-writer.js';
import { mediaSourceClass } from './media-source.js';
import type { PacketBuffer } from './packet-buffer.js';
import type { PictureHost, PicturePlayer } from './picture-player.js';

/** In seconds. Further than this from the clock the element seeks, and else it changes speed. */
const MAX_ADRIFT = 0.75;
/** In seconds. It is sent no nearer than this to the end of what it has, where it could not start. */
const HEADROOM = 0.15;
/** In seconds: how much of the past it holds before it is told to let go. */
const MAX_PAST = 20;

/** Plays pictures of one format in a hidden `<video>`, through Media Source, and keeps that with the clock. */
export class ElementPlayer implements PicturePlayer {
  readonly decoder = 'element';
  readonly leastLatency = 0.3;
  private readonly video = document.createElement('video');
  private readonly source = new (mediaSourceClass()!)();
  private readonly stopper = new AbortController();
  private readonly importer: ElementImporter;
  private track?: { readonly writer: FragmentWriter; readonly sink: SourceBuffer };
  /** The number of the next packet for the element. */
  private next: number;
  private dropped = 0;

  /** `first` is the number of a key picture. */
  constructor(
    private readonly buffer: PacketBuffer,
    private readonly host: PictureHost,
    private readonly format: StreamFormat,
    first: number,
    target: UploadTarget,
  ) {
    this.importer = new ElementImporter(target);
    this.next = first;
    this.start().catch((cause: unknown) => this.fail(cause));
  }

  get isDrained(): boolean {
    return this.video.ended;
  }

  advance(position: number, isComplete: boolean): number {
    const { track } = this;
    try {
      if (track && !track.sink.updating) this.supply(track.writer, track.sink, position, isComplete);
      if (track) this.steer(position - track.writer.origin);
    } catch (cause) {
      this.fail(cause);
    }
    return Infinity;
  }

  close(): void {
    const { video } = this;
    this.stopper.abort();
    URL.revokeObjectURL(video.src);
    video.removeAttribute('src');
    video.load();
  }

  private async start(): Promise<void> {
    const { video, source, host } = this;
    const { signal } = this.stopper;
    const opened = new Promise((resolve) => source.addEventListener('sourceopen', resolve, { signal }));
    Object.assign(video, { muted: true, playsInline: true, disableRemotePlayback: true });
    video.src = URL.createObjectURL(source);
    video.addEventListener('error', () => this.fail(video.error?.message), { signal });
    const [writer] = await Promise.all([FragmentWriter.open(this.buffer.at(this.next)!), opened]);
    if (signal.aborted) return;
    const sink = source.addSourceBuffer(`video/mp4; codecs="${this.format.config.codec}"`);
    // With no end in sight, an element starts on one frame.
    source.duration = Infinity;
    sink.addEventListener('updateend', () => host.changed(), { signal });
    sink.appendBuffer(writer.header);
    this.track = { writer, sink };
    watchFrames(video, signal, (time) => this.show(time + writer.origin));
  }

  private show(time: number): void {
    const { video, host } = this;
    if (!video.videoWidth || video.readyState < video.HAVE_CURRENT_DATA) return;
    const { droppedVideoFrames } = video.getVideoPlaybackQuality();
    host.dropped(droppedVideoFrames - this.dropped);
    this.dropped = droppedVideoFrames;
    try {
      host.show(this.importer.take(video), time);
    } catch (cause) {
      this.fail(cause);
    }
  }

  private supply(writer: FragmentWriter, sink: SourceBuffer, position: number, isComplete: boolean): void {
    const { buffer, video, source } = this;
    const packets = [];
    // A picture lasts until the next, so it waits for that.
    for (let packet; (packet = buffer.at(this.next)) && packet.format === this.format; this.next++) {
      const following = buffer.at(this.next + 1);
      if (!following && !isComplete) break;
      packets.push(writer.fragmentOf(packet, following));
    }
    const keep = Math.min(video.currentTime, position - writer.origin) - MAX_PAST / 2;
    const key = (buffer.at(buffer.keyFor(position) ?? -1)?.time ?? 0) - writer.origin;
    if (packets.length) sink.appendBuffer(writer.join(packets));
    else if (isComplete && source.readyState === 'open') source.endOfStream();
    // Taking a key picture out takes all that follows from it.
    else if (
      video.buffered.length &&
      video.buffered.start(0) < Math.min(keep - MAX_PAST / 2, key - MAX_PAST / 2)
    )
      sink.remove(0, Math.min(keep, key - 1));
  }

  private steer(time: number): void {
    const { video } = this;
    const { buffered } = video;
    if (!buffered.length || video.seeking || video.ended) return;
    const [start, end] = [buffered.start(buffered.length - 1), buffered.end(buffered.length - 1)];
    const adrift = Math.max(start, Math.min(time, end - HEADROOM)) - video.currentTime;
    if (Math.abs(adrift) > MAX_ADRIFT || (video.currentTime < start && adrift > 0))
      video.currentTime += adrift;
    const behind = Math.min(time, end) - video.currentTime;
    const rate =
      Math.abs(behind) < 0.03 ? 1 : behind > 0.2 ? 1.5 : behind < -0.2 ? 0.5 : behind > 0 ? 1.1 : 0.9;
    if (video.playbackRate !== rate) video.playbackRate = rate;
    if (video.paused) video.play().catch(() => {});
  }

  private fail(cause: unknown): void {
    if (this.stopper.signal.aborted) return;
    const message = `The browser could not play the stream. Check its encoder. (${String(cause)})`;
    this.host.refused(new FramepipeError('DECODE_FAILED', message, { cause }), this.format);
  }
}
