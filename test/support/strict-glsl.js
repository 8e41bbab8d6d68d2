// GLSL ES leaves some results undefined. A software rasteriser gives a plausible value there, and a GPU may not.

/** Each built-in, the types of its parameters, and when its result is undefined. `T` is any float type. */
const RULES = [
  ['pow', ['T', 'T'], 'a < 0.0 || (a == 0.0 && b <= 0.0)'],
  ['sqrt', ['T'], 'a < 0.0'],
  ['log', ['T'], 'a <= 0.0'],
  ['log2', ['T'], 'a <= 0.0'],
  ['inversesqrt', ['T'], 'a <= 0.0'],
  ['atan', ['T', 'T'], 'a == 0.0 && b == 0.0'],
  ['clamp', ['T', 'T', 'T'], 'b > c'],
  ['clamp', ['T', 'float', 'float'], 'b > c'],
  ['smoothstep', ['T', 'T', 'T'], 'a >= b'],
  ['smoothstep', ['float', 'float', 'T'], 'a >= b'],
  // Which operand these give for a NaN is undefined, so they would hide one only on some GPUs.
  ['min', ['T', 'T'], 'false'],
  ['min', ['T', 'float'], 'false'],
  ['max', ['T', 'T'], 'false'],
  ['max', ['T', 'float'], 'false'],
];

function checked([name, types, isUndefined], length) {
  if (length === 1 && types.includes('float')) return '';
  const type = length > 1 ? `vec${length}` : 'float';
  const names = ['a', 'b', 'c'].slice(0, types.length);
  const lanes = Array.from({ length }, (_, lane) =>
    [isUndefined, ...names.map((each) => `isnan(${each})`)]
      .join(' || ')
      .replace(/\b[abc]\b/g, (each) => `vec4(${type}(${each})${', 0'.repeat(4 - length)})[${lane}]`),
  );
  const parameters = names.map((each, index) => `${types[index].replace('T', type)} ${each}`);
  return `${type} strict_${name}(${parameters}) { if (${lanes.join(' || ')}) strict_fault = true; return ${name}(${names}); }`;
}

/** Whole numbers are never NaN, so there is nothing to check. */
const OF_INTEGERS = 'ivec4 strict_min(ivec4 a, int b) { return min(a, b); }';

const MARK = [1, 254, 3, 252];

function strict(source) {
  const used = RULES.filter(([name]) => source.includes(`${name}(`));
  const functions = used.flatMap((rule) => [1, 2, 3, 4].map((length) => checked(rule, length)));
  const [head, body] = source.split('out vec4 fp_color;');
  const calls = new RegExp(`\\b(${RULES.map(([name]) => name).join('|')})\\(`, 'g');
  return `${head}out vec4 fp_color;
bool strict_fault = false;
${functions.join('\n')}
${OF_INTEGERS}
${body.replace(calls, 'strict_$1(').replace(/}\s*$/, '')}
if (strict_fault || any(isnan(fp_color))) fp_color = vec4(${MARK}) / 255.0;
}`;
}

/** Has the fragment shaders of a headless context mark their undefined results. Gives a count of the draws with any. */
export function watchUndefined(gl) {
  const seen = { draws: 0 };
  const { shaderSource, drawArrays, viewport } = gl;
  let area;
  gl.shaderSource = (shader, source) =>
    shaderSource.call(gl, shader, source.includes('out vec4 fp_color;') ? strict(source) : source);
  gl.viewport = (...rect) => viewport.apply(gl, (area = rect));
  gl.drawArrays = (...given) => {
    drawArrays.apply(gl, given);
    const [bytes, floats] = [Uint8Array, Float32Array].map((List) => new List(4 * area[2] * area[3]));
    // GL refuses the one that does not suit the target.
    gl.readPixels(...area, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    if (gl.getError()) gl.readPixels(...area, gl.RGBA, gl.FLOAT, floats);
    const isMarked = (_, at) =>
      at % 4 === 0 &&
      MARK.every((level, lane) => Math.round(bytes[at + lane] + 255 * floats[at + lane]) === level);
    if (bytes.some(isMarked)) seen.draws++;
  };
  return seen;
}
