import { openAsBlob } from 'node:fs';
import { Context, type ContextOptions } from '../core/index.js';
import { FramepipeError } from '../base/errors.js';
import { loadMovieFiles } from './movies.js';
import { optional } from './optional.js';
import { decodePicture, encodePicture } from './pictures.js';
import { startXvfb } from './x-display.js';

/** For {@link createHeadlessContext}. */
export type HeadlessContextOptions = Omit<ContextOptions, 'canvas' | 'gl'>;

async function openFile(path: string): Promise<Blob> {
  return openAsBlob(path.startsWith('file:') ? new URL(path) : path);
}

/** A context on headless-gl, which reads and writes picture files with sharp. */
export async function createHeadlessContext(options: HeadlessContextOptions = {}): Promise<Context> {
  const { default: createGl } = await optional('gl@9.0.0-rc.10', 'A headless context', () => import('gl'));
  const open = (): WebGL2RenderingContext | null => createGl(1, 1, { createWebGL2Context: true });
  // Mesa's llvmpipe would interpolate in 8 bits and round down, which darkens. In floats it is no slower.
  process.env.GALLIVM_PERF ??= 'no_aos_sampling';
  const needsX = process.platform === 'linux';
  let gl = needsX && !process.env.DISPLAY ? null : open();
  if (!gl && needsX) {
    await startXvfb();
    gl = open();
  }
  if (!gl) {
    throw new FramepipeError(
      'WEBGL_UNAVAILABLE',
      'headless-gl gave no WebGL2 context. Install OpenGL drivers, such as libgl1-mesa-dri.',
    );
  }
  const destroyer = gl.getExtension('STACKGL_destroy_context') as { destroy(): void };
  const close = (): void => destroyer.destroy();
  try {
    return new Context(options, {
      gl,
      close,
      adapters: { decodePicture, encodePicture, loadMovieFiles, openFile },
    });
  } catch (error) {
    close();
    throw error;
  }
}
