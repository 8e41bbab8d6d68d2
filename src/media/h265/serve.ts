// What both H.265 workers do. Each answers once it is ready, and then each request in turn.
import { SpareBuffers } from '../spare-buffers.js';
import type { CodedPicture } from './inspector.js';
import type { Allocate, PictureDecoder } from './picture.js';

export type PictureRequest = Pick<CodedPicture, 'bytes' | 'restarts' | 'isOpenKey'>;

/** The answer is a `Picture`, or null if it is damaged. */
export interface WorkerRequest {
  /** Several can share a worker. */
  readonly stream: number;
  /** Without it, the stream has ended. */
  readonly picture?: PictureRequest;
  /** Those of pictures that have been shown, to be filled again. */
  readonly spares: ArrayBuffer[];
}

/** Makes a decoder that is about to be given this key picture. */
export type StartDecoder = (key: PictureRequest, allocate: Allocate) => PictureDecoder;

export function serve(loading: Promise<StartDecoder>): void {
  const streams = new Map<number, { decoder: PictureDecoder; buffers: SpareBuffers }>();

  function answer(start: StartDecoder, { stream, picture, spares }: WorkerRequest): void {
    try {
      if (!picture || picture.restarts) {
        streams.get(stream)?.decoder.close?.();
        streams.delete(stream);
      }
      if (!picture) return postMessage(null);
      if (picture.restarts) {
        const buffers = new SpareBuffers();
        streams.set(stream, { decoder: start(picture, buffers.take), buffers });
      }
      const { decoder, buffers } = streams.get(stream)!;
      buffers.give(...spares);
      const decoded = decoder.decode(picture.bytes)!;
      postMessage(decoded, { transfer: [decoded.data.buffer] });
    } catch {
      streams.delete(stream);
      postMessage(null);
    }
  }

  loading.then(
    (start) => {
      addEventListener('message', ({ data }: MessageEvent<WorkerRequest>) => answer(start, data));
      postMessage('ready');
    },
    (error: unknown) => postMessage(String(error)),
  );
}
