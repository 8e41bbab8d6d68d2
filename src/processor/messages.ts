// What a processor and its worker say to each other. The worker's module may have messages of its own.
import { FramepipeError, type ErrorCode } from '../base/errors.js';

export type Command =
  | { readonly kind: 'effect'; readonly effect: unknown }
  | { readonly kind: 'preload' }
  | { readonly kind: 'stats' }
  | { readonly kind: 'read'; readonly frames: ReadableStream<VideoFrame> }
  | { readonly kind: 'write'; readonly frames: WritableStream<VideoFrame> };

/** An error loses its code when it is posted. */
interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
}

/** The worker's first words: the port for all the rest, unless it has no WebGL. */
export interface Greeting {
  readonly framepipePort?: MessagePort | null;
}

export interface Request {
  readonly id: number;
  readonly command: Command;
}

/** With no `id`, it is an error outside any call. */
export interface Reply {
  readonly id?: number;
  readonly result?: unknown;
  readonly failure?: Failure;
}

export const failureOf = ({ code, message }: FramepipeError): Failure => ({ code, message });
export const errorOf = ({ code, message }: Failure): FramepipeError => new FramepipeError(code, message);
