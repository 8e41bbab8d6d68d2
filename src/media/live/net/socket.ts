import { FramepipeError } from '../../../base/errors.js';
import { interruption, nameOf } from './address.js';

/** A `WebSocket`, or one in its shape, such as the `ws` package's. */
export interface SocketLike {
  binaryType: string;
  readonly readyState: number;
  addEventListener(
    type: 'message' | 'close' | 'error',
    listener: (event: { type: string; data?: unknown }) => void,
    options: { signal: AbortSignal },
  ): void;
  close(): void;
}

const CLOSED = 3;

export function isSocket(value: unknown): value is SocketLike {
  return 'binaryType' in Object(value) && 'addEventListener' in Object(value);
}

export function connectSocket(url: URL): ReadableStream<Uint8Array> {
  if (typeof WebSocket === 'undefined') {
    const message =
      "There is no WebSocket here. Use Node 22 or later, or pass a socket from the 'ws' package.";
    throw new FramepipeError('UNSUPPORTED', message);
  }
  return socketBytes(new WebSocket(url.href.replace(/#.*/, '')), nameOf(url));
}

/** A socket's binary messages. Cancelling the stream closes the socket. */
export function socketBytes(socket: SocketLike, name = 'The socket'): ReadableStream<Uint8Array> {
  const over = new AbortController();
  const { signal } = over;
  let hasData = false;
  socket.binaryType = 'arraybuffer';
  return new ReadableStream({
    start(controller) {
      const end = (): void => {
        if (signal.aborted) return;
        over.abort();
        if (hasData) controller.close();
        else controller.error(interruption(name, 'closed before it sent a stream'));
      };
      socket.addEventListener(
        'message',
        ({ data }) => {
          // Text is a server's own business with the page.
          if (signal.aborted || typeof data === 'string') return;
          hasData = true;
          controller.enqueue(new Uint8Array(data as ArrayBuffer));
        },
        { signal },
      );
      socket.addEventListener('close', end, { signal });
      socket.addEventListener('error', end, { signal });
      if (socket.readyState === CLOSED) end();
    },
    cancel() {
      over.abort();
      socket.close();
    },
  });
}
