// The least that any GL pipeline does to a frame: its planes go up, each pixel is read and written once, and as many bytes come back.
import { VideoSample } from 'mediabunny';

const VERTEX = `#version 300 es
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}`;

const FRAGMENT = `#version 300 es
precision highp float;
uniform sampler2D planes;
in vec2 uv;
out vec4 color;
void main() { color = texture(planes, vec2(uv.x, uv.y / 1.5)); }`;

/** Gives a function from a decoded sample to one for the encoder, which gets the frame's own bytes. */
export function copier({ width, height }) {
  const gl = new OffscreenCanvas(width, height).getContext('webgl2', { antialias: false, depth: false });
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, FRAGMENT],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8, width, 1.5 * height);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  const [planes, read] = [0, 1].map(() => new Uint8Array(1.5 * width * height));

  return async (sample) => {
    await sample.copyTo(planes);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, 1.5 * height, gl.RED, gl.UNSIGNED_BYTE, planes);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.readPixels(0, 0, width, (1.5 * height) / 4, gl.RGBA, gl.UNSIGNED_BYTE, read);
    const { timestamp, duration } = sample;
    return new VideoSample(
      new VideoFrame(planes, { format: 'I420', codedWidth: width, codedHeight: height, timestamp: 0 }),
      { timestamp, duration },
    );
  };
}
