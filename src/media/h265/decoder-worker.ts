import { coded } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { WorkerPool, type Lease } from './worker-pool.js';

const MAX_WORKERS = 4;

// One core is left for the page.
const bundled = new WorkerPool(startBundled, () =>
  Math.min(Math.max((globalThis.navigator?.hardwareConcurrency ?? 2) - 1, 1), MAX_WORKERS),
);

// libde265 has one memory for all its streams, which a damaged one could spoil. So each has a worker to itself.
const libde265 = new WorkerPool(
  () => whenReady(() => new Worker(new URL('./libde265-worker.js', import.meta.url), { type: 'module' })),
  () => Infinity,
);

export function leaseBundled(): Promise<Lease> {
  return bundled.lease();
}

/** `tool` is what the stream needs it for. */
export function leaseLibde265(tool: string): Promise<Lease> {
  return libde265.lease().catch((cause: unknown) => {
    const remedy = 'Bundle the application with it, after: npm install @yume-chan/libde265';
    throw coded(
      cause,
      'UNSUPPORTED',
      `The video is H.265 with ${tool}, which needs a second decoder here. ${remedy}`,
    );
  });
}

function startBundled(): Promise<Worker> {
  // A file of its own suits a strict content security policy. But a script on a CDN may not start one, and
  // not every bundler copies it, so the same code is also at hand as text.
  return whenReady(() => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }))
    .catch(async () => {
      const { default: InlineWorker } = await lazy('H.265', import('./worker.js?worker&inline'));
      return whenReady(() => new InlineWorker());
    })
    .catch((cause: unknown) => {
      const remedy =
        "It needs workers and WebAssembly with SIMD; a content security policy must allow 'wasm-unsafe-eval', and workers from 'self' or blob:.";
      throw coded(cause, 'UNSUPPORTED', `The H.265 decoder could not start. ${remedy}`);
    });
}

function whenReady(create: () => Worker): Promise<Worker> {
  return new Promise((resolve, reject) => {
    const worker = create();
    const refuse = (reason: string): void => {
      worker.terminate();
      reject(new Error(reason));
    };
    worker.onmessage = ({ data }: MessageEvent<string>) =>
      data === 'ready' ? resolve(worker) : refuse(data);
    worker.onerror = ({ message }) => refuse(message ?? 'The worker did not load.');
  });
}
