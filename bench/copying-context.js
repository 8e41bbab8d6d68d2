// Bare WebGL for the floors.

const VERTEX = `#version 300 es
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}`;

const fragmentFor = (place) => `#version 300 es
precision highp float;
uniform sampler2D planes;
in vec2 uv;
out vec4 color;
void main() { color = texture(planes, ${place}).rrrr; }`;

/** Three vertices then fill the viewport from the bound texture, which is read at the GLSL `place`. */
export function copyingContext(canvas, place, attributes) {
  const gl = canvas.getContext('webgl2', { antialias: false, depth: false, ...attributes });
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, fragmentFor(place)],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  return gl;
}
