// Lost WebGL contexts, for tests in the browser.
import { onTestFinished } from 'vitest';

/** Loses a context now. Unless `restores` is false, it is restored a moment later, as a browser would. */
export function loseGl(gl, restores = true) {
  const extension = gl.getExtension('WEBGL_lose_context');
  const restore = () => setTimeout(() => extension.restoreContext());
  if (restores) gl.canvas.addEventListener('webglcontextlost', restore, { once: true });
  extension.loseContext();
  return () => extension.restoreContext();
}

/** Loses the context just before each of the next `times` calls of one of GL's methods. */
export function loseAt(method, times) {
  const { prototype } = WebGL2RenderingContext;
  const original = prototype[method];
  const trap = { left: times };
  prototype[method] = function (...args) {
    if (trap.left && !this.isContextLost()) {
      trap.left--;
      loseGl(this);
    }
    return original.apply(this, args);
  };
  onTestFinished(() => void (prototype[method] = original));
  return trap;
}
