import { coded, FramepipeError } from '../../../base/errors.js';
import { lazy } from '../../../base/lazy.js';
import { costOf, type PicturePacket, type SoundPacket } from '../packets.js';
import { divide, MAX_RECORDED_BYTES, type Take } from './takes.js';

/** Gathers a live stream's packets, and makes files of them. */
export class Recorder {
  private bytes = 0;
  private files?: Promise<Blob[]>;

  /** `stopped` is told when it takes no more, and why if that was not asked for. */
  constructor(
    private take: Take | undefined,
    private readonly stopped: (error?: FramepipeError) => void,
  ) {}

  addPicture(packet: PicturePacket): void {
    this.take?.pictures.push(packet);
    this.grow(packet);
  }

  addSound(packet: SoundPacket): void {
    this.take?.sounds.push(packet);
    this.grow(packet);
  }

  finish(): Promise<Blob[]> {
    this.stopped();
    return (this.files ??= this.write().catch((cause: unknown) => {
      this.files = undefined;
      throw coded(cause, 'ENCODE_FAILED', 'The recording could not be written. Try again.');
    }));
  }

  cancel(): void {
    this.stopped();
    this.take = undefined;
  }

  private grow(packet: PicturePacket | SoundPacket): void {
    if ((this.bytes += costOf(packet)) < MAX_RECORDED_BYTES) return;
    const message = 'A recording has reached 1 GiB and takes no more. Finish it, and start another.';
    this.stopped(new FramepipeError('TOO_LARGE', message));
  }

  private async write(): Promise<Blob[]> {
    const { take } = this;
    if (!take) throw new FramepipeError('DISPOSED', 'This recording was cancelled. Start another.');
    const { writeMovie } = await lazy('recording', import('./write-movie.js'));
    const files = [];
    for (const part of divide(take, (a, b) => a === b)) {
      const { buffer, type } = await writeMovie(part);
      files.push(new Blob([buffer], { type }));
    }
    this.take = undefined;
    return files;
  }
}
