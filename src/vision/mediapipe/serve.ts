import type { ErrorCode } from '../../base/errors.js';
import type { ModelInput } from '../model.js';

/** The addresses of MediaPipe's three files, all from one version of `@mediapipe/tasks-vision`. */
export interface RuntimeFiles {
  /** `vision_bundle.js` */
  readonly bundle: string;
  /** `vision_wasm_internal.js` */
  readonly loader: string;
  /** `vision_wasm_internal.wasm` */
  readonly binary: string;
}

export interface StartRequest {
  readonly files: RuntimeFiles;
  readonly weights: Uint8Array;
  readonly delegate: string;
  readonly task: string;
  readonly method: string;
  readonly options: object;
}

export type Request = { readonly start: StartRequest } | { readonly input: ModelInput };
export type Reply = { readonly result: unknown } | { readonly fault: ErrorCode; readonly cause: string };

interface MediaPipeMask {
  readonly width: number;
  readonly height: number;
  getAsFloat32Array(): Float32Array;
}

interface TaskResult {
  readonly confidenceMasks?: MediaPipeMask[];
  close?(): void;
}

type Task = Record<string, (image: ImageData, milliseconds: number | undefined) => TaskResult>;

/** A worker's global object, or a frame's. */
export type Scope = typeof globalThis & {
  importScripts?(url: string): void;
  Vision?: Record<string, { createFromOptions(files: object, options: object): Promise<Task> }>;
};

/**
 * Runs one MediaPipe task in a global scope of its own, and answers each request in turn.
 *
 * Its text is a worker's script. So it names nothing outside itself, and has no syntax for which a transpiler
 * would call a helper: no `async`, no spread and no named inner function.
 */
export function serve(scope: Scope, port: MessagePort): void {
  let start: StartRequest;
  let task: Task;
  let gl: WebGL2RenderingContext | null;
  let milliseconds = 0;
  let fault: ErrorCode;
  let queue: Promise<unknown> = Promise.resolve();

  port.onmessage = ({ data }: MessageEvent<Request>) => {
    if ('start' in data) {
      start = data.start;
      const { files } = start;
      // MediaPipe posts usage metrics to Google, and has no option against it.
      const fetch = scope.fetch.bind(scope);
      scope.fetch = (url, init) =>
        url === files.binary
          ? fetch(url, init).then((response) => {
              if (response.ok) fault = 'INVALID_MODEL';
              return response;
            })
          : Promise.reject(new Error('MediaPipe may fetch only its own binary.'));
      queue = queue
        .then(() => {
          fault = 'UNSUPPORTED';
          const canvas = scope.importScripts
            ? new scope.OffscreenCanvas(1, 1)
            : scope.document.createElement('canvas');
          gl = (canvas as OffscreenCanvas).getContext('webgl2', { antialias: false, depth: false });
          if (!gl) throw new Error('There is no WebGL2.');
          fault = 'MISSING_DEPENDENCY';
          if (scope.importScripts) return scope.importScripts(files.bundle);
          return new Promise((onload, onerror) => {
            const script = scope.document.createElement('script');
            scope.document.head.append(Object.assign(script, { src: files.bundle, onload, onerror }));
          });
        })
        .then(() => {
          const baseOptions = {
            modelAssetBuffer: new scope.Uint8Array(start.weights),
            delegate: start.delegate,
          };
          return scope.Vision![start.task]!.createFromOptions(
            { wasmLoaderPath: files.loader, wasmBinaryPath: files.binary },
            Object.assign({ baseOptions, canvas: gl!.canvas }, start.options),
          );
        })
        .then((created) => void (task = created));
    } else {
      queue = queue.then(() => {
        fault = 'MODEL_FAILED';
        const { input } = data;
        const image = new scope.ImageData(new scope.Uint8ClampedArray(input.data.buffer), input.width);
        // It refuses a time that does not advance, as after a seek.
        milliseconds = Math.max(milliseconds + 1, Math.round(input.timestamp / 1e3));
        const result = task[start.method]!(image, start.method.endsWith('Video') ? milliseconds : undefined);
        const confidenceMasks = result.confidenceMasks?.map((mask) => ({
          width: mask.width,
          height: mask.height,
          data: mask.getAsFloat32Array().slice(),
        }));
        if (confidenceMasks) result.close?.();
        // It would go on answering, for a picture that it never saw.
        if (gl!.isContextLost()) throw new Error('Its WebGL context was lost.');
        return confidenceMasks ? { confidenceMasks } : result;
      });
    }
    queue = queue
      .then((result) => port.postMessage({ result }))
      .catch((cause: unknown) => port.postMessage({ fault, cause: String(cause).slice(0, 400) }));
  };
}
