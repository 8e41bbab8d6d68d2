// Counts what a frame asks of WebGL, whichever library asks. These counts carry over to a GPU, where a software
// rasteriser's times do not. Shaders are rewritten to count their texture reads, so pictures come out wrong.

/** Calls that wait for the GPU's process to answer. */
const STALLS =
  /^(readPixels|finish|get(Error|BufferSubData|(Program|Shader)Parameter)|checkFramebufferStatus)$/;

const BYTES_A_TEXEL = {
  R8: 1,
  LUMINANCE: 1,
  ALPHA: 1,
  RG8: 2,
  R16F: 2,
  RG16F: 4,
  RG32F: 8,
  RGBA16F: 8,
  RGBA32F: 16,
};

/** Gives the shader's count of reads as its colour, in red and green. */
function countingReads(glsl) {
  const read = /\b(?:texture(?:2D|Lod|Offset)?|texelFetch)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/g;
  const output = /#version 300/.test(glsl) ? /\bout\s[\w\s]*?vec4\s+(\w+)/.exec(glsl)[1] : 'gl_FragColor';
  return `${glsl
    .replace(read, '(meterReads += 1.0, $&)')
    .replace(/precision \w+ float;/, '$& highp float meterReads = 0.0;')
    .replace(/\bvoid\s+main\b/, 'void meterMain')}
void main() {
  meterMain();
  ${output} = vec4(mod(meterReads, 256.0), floor(meterReads / 256.0), 0.0, 255.0) / 255.0;
}`;
}

/** Runs a draw into a target of the meter's own, and adds up what its pixels say. */
function tally(gl, draw) {
  const [x, y, width, height] = gl.getParameter(gl.VIEWPORT);
  const [framebuffer, texture] = [gl.createFramebuffer(), gl.createTexture()];
  const before = [gl.FRAMEBUFFER_BINDING, gl.TEXTURE_BINDING_2D, gl.BLEND].map((name) =>
    gl.getParameter(name),
  );
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, x + width, y + height, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  gl.bindTexture(gl.TEXTURE_2D, before[1]);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.disable(gl.BLEND);
  draw();
  const data = new Uint8Array(width * height * 4);
  gl.readPixels(x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
  if (before[2]) gl.enable(gl.BLEND);
  gl.bindFramebuffer(gl.FRAMEBUFFER, before[0]);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  let [reads, pixels] = [0, 0];
  for (let at = 0; at < data.length; at += 4) {
    reads += data[at] + 256 * data[at + 1];
    pixels += data[at + 3] / 255;
  }
  return { reads, pixels };
}

/** The bytes that a call to `texStorage2D`, `texImage2D` or `texSubImage2D` speaks of. */
function bytesOf(gl, name, args) {
  const source = args.at(-1);
  const at = { texStorage2D: 3, texImage2D: args.length > 6 && 3, texSubImage2D: args.length > 7 && 4 }[name];
  const texels = at ? args[at] * args[at + 1] : source.width * source.height;
  const format =
    name === 'texSubImage2D' ? ({ [gl.RED]: gl.R8, [gl.RG]: gl.RG8 }[args[6]] ?? args[6]) : args[2];
  return texels * (Object.entries(BYTES_A_TEXEL).find(([key]) => gl[key] === format)?.[1] ?? 4);
}

/** Open it before any context is made. `count(frame)` runs `frame` and says what that cost. */
export function openMeter() {
  const memories = new Map();
  const restores = [];
  let frame;
  let busy = false;

  function note(gl, name, args, call) {
    if (!memories.has(gl)) memories.set(gl, { textures: new Map(), peak: 0 });
    const memory = memories.get(gl);
    if (name === 'shaderSource' && gl.getShaderParameter(args[0], gl.SHADER_TYPE) === gl.FRAGMENT_SHADER)
      args[1] = countingReads(args[1]);
    if (name === 'deleteTexture') memory.textures.delete(args[0]);
    if (name === 'texStorage2D' || name === 'texImage2D') {
      memory.textures.set(gl.getParameter(gl.TEXTURE_BINDING_2D), bytesOf(gl, name, args));
      memory.peak = Math.max(
        memory.peak,
        [...memory.textures.values()].reduce((a, b) => a + b),
      );
    }
    if (!frame) return call();
    frame.contexts.add(gl);
    frame.calls++;
    // A read into a pixel buffer gives an offset in place of an array, and does not wait.
    if (STALLS.test(name) && !(name === 'readPixels' && typeof args[6] === 'number')) frame.stalls++;
    if (/^tex(Sub)?Image2D$/.test(name) && args.at(-1)) frame.bytesUploaded += bytesOf(gl, name, args);
    if (!/^draw(Arrays|Elements)/.test(name)) return call();
    const { reads, pixels } = tally(gl, call);
    frame.draws++;
    frame.reads += reads;
    frame.pixelsDrawn += pixels;
  }

  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const [name, { value: original }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (typeof original !== 'function' || name === 'constructor') continue;
      restores.push(() => (prototype[name] = original));
      prototype[name] = function (...args) {
        if (busy) return original.apply(this, args);
        busy = true;
        try {
          return note(this, name, args, () => original.apply(this, args));
        } finally {
          busy = false;
        }
      };
    }
  }

  return {
    async count(draw) {
      frame = {
        contexts: new Set(),
        calls: 0,
        draws: 0,
        reads: 0,
        pixelsDrawn: 0,
        bytesUploaded: 0,
        stalls: 0,
      };
      await draw();
      const { contexts, ...counts } = frame;
      frame = undefined;
      const sum = (of) => [...contexts].reduce((total, gl) => total + of(gl), 0);
      return {
        ...counts,
        canvasPixels: sum((gl) => gl.drawingBufferWidth * gl.drawingBufferHeight),
        peakBytes: sum((gl) => memories.get(gl).peak),
      };
    },
    close: () => restores.forEach((restore) => restore()),
  };
}
