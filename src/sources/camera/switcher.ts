import { abortable, anySignal } from '../../base/abort.js';
import type { FramepipeError } from '../../base/errors.js';
import { checkOptions } from '../../base/params.js';
import type { Uploading } from '../../media/frames/upload-target.js';
import { Connection, isLiveInput, unreadable, type LiveInput } from './connection.js';
import { CHOICE, type CameraChoice } from './devices.js';
import type { TrackFrame } from './track-frames.js';

/** Whoever a {@link Switcher} gives its frames to. */
interface Viewer {
  /** Throws if the frame could not be shown. */
  check(frame: TrackFrame): void;
  show(frame: TrackFrame): void;
  end(failure: FramepipeError | undefined): void;
}

/** Reads one connection at a time, and changes to the next with no gap in the picture. */
export class Switcher {
  private closed = false;
  private switching?: AbortController;
  /** Resolves when every switch so far has done with the devices. Browsers answer requests in any order. */
  private devicesSettled = Promise.resolve();

  constructor(
    public connection: Connection,
    private readonly uploading: Uploading,
    private readonly viewer: Viewer,
  ) {}

  /** Follows `next` from its first frame, if that can be shown. Otherwise closes it. */
  async attach(next: Connection, signal: AbortSignal | undefined): Promise<void> {
    const first = await next.firstFrame(signal);
    try {
      this.viewer.check(first);
    } catch (error) {
      first.close();
      next.close();
      throw error;
    }
    this.follow(next, first);
  }

  /** Shows the connection's frames until it ends or is closed. */
  async pump(): Promise<void> {
    const { connection } = this;
    let failure: FramepipeError | undefined;
    try {
      for await (const frame of connection.frames) {
        if (connection.closed) return frame.close();
        this.viewer.show(frame);
      }
      failure = connection.choice && connection.unplugged();
    } catch (cause) {
      failure = unreadable(cause);
    }
    // A browser may end one camera to start the one that is being switched to.
    if (connection.choice) await this.devicesSettled;
    if (connection.closed) return;
    connection.close();
    this.viewer.end(failure);
  }

  /** A later call aborts an earlier one. */
  async switchTo(source: CameraChoice | LiveInput, signal: AbortSignal | undefined): Promise<void> {
    const wanted = isLiveInput(source) ? new Connection(source, this.uploading) : this.complete(source);
    this.switching?.abort();
    const switching = (this.switching = new AbortController());
    const cancelled = anySignal(signal, switching.signal);
    try {
      await abortable(cancelled, () => this.changeTo(wanted, cancelled));
    } catch (error) {
      if (wanted instanceof Connection) wanted.close();
      throw error;
    }
  }

  close(): void {
    this.closed = true;
    this.switching?.abort();
    this.connection.close();
  }

  /** Checks a choice, and takes what it leaves open from the camera in use. */
  private complete(given: CameraChoice): CameraChoice {
    const { choice, deviceId, track } = this.connection;
    const { size, frameRate } = choice ?? {};
    const kept = typeof given === 'object' && given ? { size, frameRate, ...given } : given;
    const wanted = checkOptions('switchTo', CHOICE, kept);
    const staysPut = choice && track.readyState === 'live' && !wanted.deviceId && !wanted.facing;
    return staysPut ? { ...wanted, deviceId } : wanted;
  }

  private changeTo(wanted: Connection | CameraChoice, signal: AbortSignal): Promise<void> {
    if (wanted instanceof Connection) return this.attach(wanted, signal);
    const changed = this.devicesSettled.then(() =>
      signal.aborted ? undefined : this.changeDevice(wanted, signal),
    );
    this.devicesSettled = changed.catch(() => undefined);
    return changed;
  }

  private async changeDevice(wanted: CameraChoice, signal: AbortSignal): Promise<void> {
    const old = this.connection;
    try {
      const next = await this.openNext(wanted);
      const isSame = old.choice && next.deviceId && next.deviceId === old.deviceId;
      if (!isSame) return await this.attach(next, signal);
      next.close();
      if (signal.aborted) return;
    } catch (error) {
      if ((error as FramepipeError).code !== 'CAMERA_BUSY' || !old.choice || signal.aborted) throw error;
    }
    // Phones run one camera at a time. In Chromium, one that is open keeps its size and starves a second reader.
    old.close();
    try {
      await this.attach(await this.openNext(wanted), signal);
    } catch (error) {
      await this.reopen(old);
      throw error;
    }
  }

  /** Goes back to a camera that was closed to make way for another, unless a later switch has taken over. */
  private async reopen(old: Connection): Promise<void> {
    const isWanted = (): boolean => this.connection === old && !this.closed;
    try {
      if (!isWanted()) return;
      const again = await this.openNext({ ...old.choice, deviceId: old.deviceId });
      if (isWanted()) this.follow(again);
      else again.close();
    } catch {
      if (isWanted()) this.viewer.end(old.unplugged());
    }
  }

  /** Whether the application has turned off a camera that we opened. The next one must not turn it on. */
  private get isTurnedOff(): boolean {
    return !!this.connection.choice && !this.connection.track.enabled;
  }

  private openNext(choice: CameraChoice): Promise<Connection> {
    return Connection.open(choice, this.uploading, { enabled: !this.isTurnedOff });
  }

  private follow(connection: Connection, first?: TrackFrame): void {
    // It may have been turned on or off while the new one was starting.
    if (connection.choice) connection.track.enabled = !this.isTurnedOff;
    if (connection !== this.connection) this.connection.close();
    this.connection = connection;
    if (first) this.viewer.show(first);
    void this.pump();
  }
}
