/** The engine asks GL for errors after each allocation, which clears them. This gives all since it was called. */
export function recordGlErrors({ gpu }) {
  const { gl } = gpu.device;
  const { getError } = gl;
  const errors = [];
  gl.getError = () => {
    const error = getError.call(gl);
    if (error && error !== gl.CONTEXT_LOST_WEBGL) errors.push(error);
    return error;
  };
  return () => (gl.getError(), errors);
}
