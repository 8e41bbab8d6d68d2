import { abortable } from '../../../base/abort.js';
import { coded, FramepipeError } from '../../../base/errors.js';
import { sleep } from '../../time/playback-clock.js';
import { Interruption, interruption } from './address.js';
import { readConnection, sourceName, type ConnectionHost, type LiveSource } from './connection.js';
import type { Access } from './http.js';

/** The pause before a new connection doubles from the first of these to the second. */
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [250, 10_000];
/** How often the server is tried: for a stream that has not played yet, and when it refuses one that has. */
const [OPENING_TRIES, REFUSED_TRIES] = [3, 8];
/** A connection that has given pictures for this long has succeeded. */
const STEADY_MS = 5000;

export interface ReceiverOptions extends Access {
  readonly reconnect: boolean;
  /** In seconds. */
  readonly stallTimeout: number;
  readonly latency?: number;
}

export interface ReceiverHost extends ConnectionHost {
  /** A connection is lost, and another will be tried. */
  reconnecting(): void;
}

/** Keeps a stream coming, over as many connections as that takes. */
export class Receiver {
  /** When the present connection gave its first picture and its latest. */
  private pictures?: { readonly first: number; latest: number };

  constructor(
    private readonly source: LiveSource,
    private readonly host: ReceiverHost,
    private readonly options: ReceiverOptions,
  ) {}

  /** A connection that gives no pictures is given up, whatever else it sends. */
  notePicture(): void {
    const now = performance.now();
    (this.pictures ??= { first: now, latest: now }).latest = now;
  }

  /** Resolves when the stream has ended or `signal` has aborted. It rejects once trying again is of no use. */
  async run(signal: AbortSignal): Promise<void> {
    const { host, source } = this;
    const mayReconnect = this.options.reconnect && source instanceof URL;
    for (let failures = 0, refusals = 0; !signal.aborted;) {
      const outcome = await this.connect(signal).catch((cause: unknown) =>
        coded(cause, 'DECODE_FAILED', 'The stream could not be read. Check its encoder.'),
      );
      if (signal.aborted) return;
      const error = outcome instanceof FramepipeError ? outcome : undefined;
      const { pictures } = this;
      const hasPictures = host.hasPlayed || !!pictures;
      if (!error && hasPictures && (outcome || !mayReconnect)) return;
      const reason = error ?? interruption(sourceName(source), 'ended before its first picture');
      failures = pictures && pictures.latest - pictures.first > STEADY_MS ? 1 : failures + 1;
      // A server answers 404 while its publisher is away, so a stream that has played is given some time.
      refusals = reason instanceof Interruption ? 0 : pictures && failures === 1 ? 1 : refusals + 1;
      const isHopeless = hasPictures
        ? refusals >= REFUSED_TRIES
        : refusals > 0 || failures >= OPENING_TRIES || reason.code === 'TIMED_OUT';
      if (!mayReconnect || isHopeless) throw reason;
      host.output.lost();
      host.reconnecting();
      // Chance keeps a wall's tiles from all coming back at once.
      const pause = Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), LONGEST_PAUSE_MS);
      await sleep(pause * (0.75 + Math.random() / 2), signal);
    }
  }

  private async connect(outer: AbortSignal): Promise<boolean> {
    const { source, host, options } = this;
    const connection = new AbortController();
    const { signal } = connection;
    outer.addEventListener('abort', () => connection.abort(), { signal });
    this.pictures = undefined;
    try {
      return await abortable(signal, () =>
        Promise.race([readConnection(source, host, options, signal), this.failAtSilence(signal)]),
      );
    } finally {
      connection.abort();
    }
  }

  private async failAtSilence(signal: AbortSignal): Promise<never> {
    const { stallTimeout } = this.options;
    const start = performance.now();
    const left = (): number => (this.pictures?.latest ?? start) + stallTimeout * 1e3 - performance.now();
    while (!signal.aborted && left() > 0) await sleep(left(), signal);
    const problem = `${sourceName(this.source)} sent no picture for ${stallTimeout} s.`;
    throw new Interruption(
      'TIMED_OUT',
      `${problem} Check that it is being published, with key frames, and that no more than six streams share an HTTP/1.1 server.`,
    );
  }
}
