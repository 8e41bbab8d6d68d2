import { openAsBlob } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { Context, type ContextOptions } from '../core/index.js';
import { FramepipeError } from '../base/errors.js';
import { fileReader, loadMovieFiles } from './movies.js';
import { optional } from './optional.js';
import { decodePicture, decodeStill, encodePicture } from './pictures.js';
import { textPlatform } from './text.js';
import { withXvfb } from './x-display.js';

/** For {@link createHeadlessContext}. */
export type HeadlessContextOptions = Omit<ContextOptions, 'canvas' | 'gl'>;

async function openFile(path: string): Promise<Blob> {
  return openAsBlob(path.startsWith('file:') ? new URL(path) : path);
}

/** A context on headless-gl, which reads and writes picture files with sharp. */
export async function createHeadlessContext(options: HeadlessContextOptions = {}): Promise<Context> {
  const { canvas, gl: given } = (options ?? {}) as ContextOptions;
  if (canvas ?? given)
    throw new FramepipeError(
      'INVALID_ARGUMENT',
      'createHeadlessContext takes no canvas or gl. Use createContext.',
    );
  const { default: createGl } = await optional('gl@9.0.0-rc.10', 'A headless context', () => import('gl'));
  const open = (): WebGL2RenderingContext | null => createGl(1, 1, { createWebGL2Context: true });
  // Mesa's llvmpipe would interpolate in 8 bits and round down, which darkens. In floats it is no slower.
  process.env.GALLIVM_PERF ??= 'no_aos_sampling';
  const needsX = process.platform === 'linux';
  const gl = needsX ? ((process.env.DISPLAY ? open() : null) ?? (await withXvfb(open))) : open();
  if (!gl) {
    const drivers = 'Install OpenGL drivers, such as libgl1-mesa-dri.';
    // A worker's `process.env` is a copy, which native code never sees.
    const remedy =
      needsX && !isMainThread
        ? `Start this worker thread with { env: SHARE_ENV }, so that it can set DISPLAY. If it was: ${drivers}`
        : drivers;
    throw new FramepipeError('WEBGL_UNAVAILABLE', `headless-gl gave no WebGL2 context. ${remedy}`);
  }
  const destroyer = gl.getExtension('STACKGL_destroy_context') as { destroy(): void };
  const close = (): void => destroyer.destroy();
  try {
    return new Context(options, {
      gl,
      close,
      adapters: {
        decodePicture,
        encodePicture,
        loadMovieFiles,
        openFile,
        fileReader,
        decodeStill,
        textPlatform,
      },
    });
  } catch (error) {
    close();
    throw error;
  }
}
