// Other people's shaders, run as their own sites run them: one program, y up, straight alpha, and no engine.
import { paint, pixelAt } from './images.js';

const upsideDown = (image) =>
  paint(image.width, image.height, (x, y) => pixelAt(image, x, image.height - 1 - y));

const QUAD = `attribute vec2 _p;
varying vec2 _uv;
void main() { gl_Position = vec4(_p, 0.0, 1.0); _uv = _p * 0.5 + 0.5; }`;

/** The two shaders of a GL Transition, in GLSL ES 1.00 as its specification has it. */
export const transitionShaders = (glsl) => [
  QUAD,
  `precision highp float;
varying vec2 _uv;
uniform sampler2D _from, _to;
uniform float progress, ratio;
vec4 getFromColor(vec2 uv) { return texture2D(_from, uv); }
vec4 getToColor(vec2 uv) { return texture2D(_to, uv); }
${glsl}
void main() { gl_FragColor = transition(_uv); }`,
];

export const shadertoyShaders = (glsl) => [
  '#version 300 es\nin vec2 _p;\nvoid main() { gl_Position = vec4(_p, 0.0, 1.0); }',
  `#version 300 es
precision highp float;
uniform vec3 iResolution;
uniform float iTime;
uniform vec4 iMouse;
uniform sampler2D iChannel0, iChannel1;
out vec4 _color;
${glsl}
void main() { mainImage(_color, gl_FragCoord.xy); _color.a = 1.0; }`,
];

/** For a filter of one pass. `uniforms` declares its inputs. */
export const isfShaders = (glsl, uniforms) => [
  QUAD,
  `precision highp float;
varying vec2 _uv;
uniform vec2 RENDERSIZE;
uniform float TIME;
${uniforms}
#define isf_FragNormCoord _uv
#define IMG_NORM_PIXEL(image, p) texture2D(image, p)
#define IMG_THIS_PIXEL(image) texture2D(image, _uv)
${glsl}`,
];

/** Compiles two shaders on a context that nothing else uses. `images` are by their samplers' names. */
export function plainProgram(gl, [vertex, fragment], images) {
  const program = gl.createProgram();
  for (const [type, text] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type);
    // headless-gl refuses some characters even in comments.
    gl.shaderSource(shader, text.replace(/\/\/.*|\/\*[^]*?\*\//g, ''));
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.bindAttribLocation(program, 0, '_p');
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  Object.entries(images).forEach(([name, image], unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    createTexture(gl, upsideDown(image));
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
  });
  const locations = {};

  /** `uniforms` are `{ name: [type, value] }`. */
  return function draw({ width, height }, uniforms) {
    for (const [name, [type, value]] of Object.entries(uniforms)) {
      const numbers = [value].flat().map(Number);
      const location = (locations[name] ??= gl.getUniformLocation(program, name));
      if (location)
        gl[`uniform${numbers.length}${/^(float|vec)/.test(type) ? 'f' : 'i'}`](location, ...numbers);
    }
    gl.viewport(0, 0, width, height);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
}

export function createTexture(gl, { width, height, data }, format = gl.RGBA8) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
  if (data)
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(data));
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, name, gl.LINEAR);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
    gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
  return texture;
}

/** What `draw` gives at that size, top row first. */
export function drawnPixels(gl, draw, size, uniforms) {
  const { width, height } = size;
  gl.activeTexture(gl.TEXTURE7);
  const [texture, framebuffer] = [createTexture(gl, { width, height }), gl.createFramebuffer()];
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  draw(size, uniforms);
  const data = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  return upsideDown({ width, height, data });
}
