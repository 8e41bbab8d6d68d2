import type { PlaybackClock } from '../time/playback-clock.js';
import { BufferPlayer } from './buffer-player.js';
import type { ClipPort } from './clip-port.js';
import { ElementPlayer } from './element-player.js';
import type { FileSound } from './file-sound.js';
import { audioOutput } from './output.js';

/** Plays a port's sound by a clock, until it is stopped. Sound that nobody would hear is not decoded. */
export class SoundPlayback {
  private player?: BufferPlayer | ElementPlayer;

  /** Nothing before `from` is played. */
  constructor(
    private readonly port: ClipPort,
    private readonly clock: PlaybackClock,
    from: number,
  ) {
    port.clock = clock;
    port.on('change', this.follow);
    this.start(from);
  }

  /** The clock's position up to which sound has been queued. */
  get queuedUntil(): number {
    return this.player?.queuedUntil ?? 0;
  }

  stop(): void {
    const { port } = this;
    if (port.clock === this.clock) port.clock = undefined;
    port.off('change', this.follow);
    this.player?.stop();
  }

  private readonly follow = (): void => this.start(this.clock.now);

  private start(from: number): void {
    const { port, clock } = this;
    const { source } = port;
    if (this.player || !source || !(port.volume || port.isTapped) || !audioOutput()) return;
    this.player =
      (source as Partial<FileSound>).decodes === false
        ? new ElementPlayer(source as FileSound, port, clock, from)
        : new BufferPlayer(source, port, clock, from);
  }
}
