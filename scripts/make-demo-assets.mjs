// Draws the demo's picture and transparent clip with Framepipe itself. Needs what `npm test` installs.
// Usage: node scripts/make-demo-assets.mjs
import { writeFileSync } from 'node:fs';
import { ffmpeg, rgbaInput } from '../test/support/ffmpeg.js';
import { loadSource } from './load-source.mjs';

const { capture, captureBlob, createHeadlessContext, defineFilter } = await loadSource();
const context = await createHeadlessContext();
const assets = new URL('../docs/public/samples/', import.meta.url);

const NOISE = `float hash(vec2 p) { return fract(sin(dot(p, vec2(41.7, 289.3))) * 45758.5); }
float ridge(float x) {
  float height = 0.0;
  for (float octave = 1.0; octave < 70.0; octave *= 2.1) {
    float cell = floor(x * octave);
    height += mix(hash(vec2(cell, octave)), hash(vec2(cell + 1.0, octave)), smoothstep(0.0, 1.0, fract(x * octave))) / octave;
  }
  return height;
}`;

const LANDSCAPE = `vec3 landscape(vec2 p) {
  vec3 color = mix(vec3(0.05, 0.07, 0.22), vec3(0.42, 0.2, 0.45), smoothstep(0.0, 0.45, p.y));
  color = mix(color, vec3(1.0, 0.56, 0.33), smoothstep(0.3, 0.66, p.y));
  float sun = distance(p, vec2(1.33, 0.47));
  color += vec3(1.0, 0.6, 0.25) * 0.45 * exp(-7.0 * sun) + vec3(0.7, 0.6, 0.4) * smoothstep(0.047, 0.044, sun);
  vec2 cell = floor(p * 45.0);
  float star = smoothstep(0.07, 0.0, distance(fract(p * 45.0), vec2(hash(cell), hash(cell + 7.0)) * 0.8 + 0.1));
  color += star * step(0.8, hash(cell + 3.0)) * smoothstep(0.42, 0.05, p.y);
  for (float range = 0.0; range < 4.0; range++) {
    float top = 0.62 + 0.045 * range - (0.125 - 0.018 * range) * ridge(p.x * (2.6 + range * 0.5) + 9.0 * range + 2.0);
    vec3 rock = mix(vec3(0.56, 0.29, 0.43), vec3(0.07, 0.06, 0.17), pow(range / 3.0, 0.8));
    color = mix(color, rock + vec3(0.5, 0.25, 0.2) * (p.y - top), smoothstep(-0.001, 0.001, p.y - top));
  }
  return color;
}`;

const lake = defineFilter({
  name: 'lake',
  inputs: {},
  helpers: [NOISE, LANDSCAPE],
  glsl: `vec2 p = uv * vec2(16.0 / 9.0, 1.0);
    float depth = p.y - 0.75;
    if (depth < 0.0) return landscape(p);
    float ripple = ridge(14.0 / (depth + 0.1) + sin(p.x * 7.0 + depth * 90.0) * 0.4) - 1.0;
    return landscape(vec2(p.x + ripple * depth * 0.12, 0.75 - depth * 1.35 + ripple * depth * 0.1)) * vec3(0.66, 0.68, 0.8);`,
});

// Premultiplied. `turn` runs once round for the whole loop.
const STAR = `vec4 over(vec4 top, vec4 base) { return top + base * (1.0 - top.a); }
vec4 sparks(vec2 p, float turn, float side) {
  vec4 color = vec4(0.0);
  for (float i = 0.0; i < 22.0; i++) {
    float angle = turn + i * 0.2856 + hash(vec2(i, 1.0));
    float radius = 0.5 + 0.22 * hash(vec2(i, 2.0));
    vec2 d = abs(p - mat2(0.96, -0.28, 0.28, 0.96) * vec2(cos(angle), 0.36 * sin(angle)) * radius);
    float size = (0.03 + 0.05 * hash(vec2(i, 3.0))) * (1.0 + 0.35 * sin(3.0 * turn + i));
    float alpha = smoothstep(1.0, 0.8, sqrt(d.x / size) + sqrt(d.y / size)) + 0.35 * exp(-4.0 * length(d) / size);
    vec3 tint = mix(vec3(0.55, 0.9, 1.0), vec3(1.0, 0.75, 0.95), hash(vec2(i, 4.0)));
    color = over(vec4(tint, 1.0) * min(alpha, 1.0) * step(0.0, side * sin(angle)), color);
  }
  return color;
}
vec4 star(vec2 p, float turn) {
  vec2 q = p - vec2(0.0, 0.03 * sin(turn));
  float angle = atan(q.x, -q.y) + 0.16 * sin(turn + 1.0), radius = length(q) / (1.0 + 0.03 * sin(2.0 * turn));
  float arm = floor(angle / 1.2566 + 0.5) * 1.2566, off = angle - arm;
  float edge = dot(radius * vec2(cos(off), abs(sin(off))) - vec2(0.42, 0.0), vec2(0.42, 0.907));
  float light = 0.5 + 0.5 * cos(arm + sign(off) * 1.1 + 0.9 + 0.7 * sin(turn));
  vec3 gold = mix(vec3(0.86, 0.42, 0.05), vec3(1.0, 0.93, 0.55), light) + 0.5 * smoothstep(-0.014, 0.0, edge);
  float rays = 0.75 + 0.25 * sin(12.0 * atan(q.y, q.x) - 2.0 * turn);
  vec4 halo = vec4(1.0, 0.72, 0.3, 1.0) * 0.75 * rays * pow(smoothstep(0.92, 0.0, length(p)), 2.0);
  vec4 body = vec4(min(gold, 1.0), 1.0) * smoothstep(0.003, -0.003, edge);
  return over(sparks(p, turn, 1.0), over(body, over(sparks(p, turn, -1.0), halo)));
}`;

const gift = defineFilter({
  name: 'gift',
  params: { turn: { type: 'number', default: 0 } },
  inputs: {},
  helpers: [NOISE, STAR],
  glsl: `vec4 art = star((vec2(fract(uv.x * 2.0), uv.y) - 0.5) * vec2(32.0 / 9.0, 2.0), turn);
    return uv.x < 0.5 ? art.aaa : art.rgb;`,
});

const picture = await captureBlob(lake({ context, outputSize: [1280, 720] }), {
  type: 'image/jpeg',
  quality: 0.88,
});
writeFileSync(new URL('lake.jpg', assets), new Uint8Array(await picture.arrayBuffer()));

const FRAMES = 90;
const packed = gift({ context, outputSize: [1920, 540] });
const frames = [];
for (let index = 0; index < FRAMES; index++)
  frames.push(await capture(packed.set({ turn: (2 * Math.PI * index) / FRAMES })));
const tags = [
  '-colorspace',
  'bt709',
  '-color_primaries',
  'bt709',
  '-color_trc',
  'iec61966-2-1',
  '-color_range',
  'tv',
];
const encode = [
  '-vf',
  'scale=out_color_matrix=bt709',
  '-pix_fmt',
  'yuv420p',
  '-crf',
  '23',
  '-movflags',
  'faststart',
  ...tags,
];
const raw = Buffer.concat(frames.map(({ data }) => new Uint8Array(data.buffer)));
writeFileSync(new URL('star.mp4', assets), ffmpeg([[...rgbaInput(frames[0]), ...encode, 'out.mp4']], raw));
