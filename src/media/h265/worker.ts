// The worker in which H.265 is decoded. It answers once it is ready, and then each request in turn.
import { SpareBuffers } from '../spare-buffers.js';
import { compileDecoder } from './binary.js';
import { DecodeRun, type DecodeRequest } from './decode-run.js';
import { WasmDecoder } from './wasm-decoder.js';

export interface WorkerRequest extends DecodeRequest {
  /** Several runs can share the worker, as when a loop's next lap is decoded ahead. */
  readonly run: number;
  /** Ends the run, with no pictures given. */
  readonly closes?: boolean;
  /** Those of pictures that have been shown, to be filled again. */
  readonly spares: ArrayBuffer[];
}

const runs = new Map<number, DecodeRun>();
const buffers = new SpareBuffers();

function serve(binary: WebAssembly.Module, request: WorkerRequest): void {
  buffers.give(...request.spares);
  const run = runs.get(request.run) ?? new DecodeRun(() => new WasmDecoder(binary, buffers.take));
  if (request.closes) runs.delete(request.run);
  else runs.set(request.run, run);
  const result = request.closes ? { pictures: [], failed: false } : run.decode(request);
  postMessage(result, { transfer: result.pictures.map(({ data }) => data.buffer) });
}

compileDecoder().then(
  (binary) => {
    addEventListener('message', ({ data }: MessageEvent<WorkerRequest>) => serve(binary, data));
    postMessage('ready');
  },
  (error: unknown) => postMessage(String(error)),
);
