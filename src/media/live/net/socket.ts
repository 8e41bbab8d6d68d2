import { FramepipeError } from '../../../base/errors.js';
import { interruption, nameOf } from './address.js';

/** A `WebSocket`, or one in its shape, such as the `ws` package's. */
export interface SocketLike {
  binaryType: string;
  readonly readyState: number;
  addEventListener(
    type: 'message' | 'close' | 'error',
    listener: (event: { type: string; data?: unknown }) => void,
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
  let [isOver, hasData] = [false, false];
  socket.binaryType = 'arraybuffer';
  return new ReadableStream({
    start(controller) {
      const end = (): void => {
        if (isOver) return;
        isOver = true;
        if (hasData) controller.close();
        else controller.error(interruption(name, 'closed before it sent a stream'));
      };
      socket.addEventListener('message', ({ data }) => {
        // Text is a server's own business with the page.
        if (isOver || typeof data === 'string') return;
        hasData = true;
        controller.enqueue(new Uint8Array(data as ArrayBuffer));
      });
      socket.addEventListener('close', end);
      socket.addEventListener('error', end);
      if (socket.readyState === CLOSED) end();
    },
    cancel() {
      isOver = true;
      socket.close();
    },
  });
}
