// Draws the site's sample pictures and clips with Framepipe itself. Needs what `npm test` installs.
// Usage: node scripts/make-demo-assets.mjs [file name…]
import { writeFileSync } from 'node:fs';
import { rgbaInput } from '../test/support/ffmpeg-args.js';
import { ffmpeg } from '../test/support/ffmpeg.js';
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

// `turn` runs once round for a whole loop.
const TURN = { turn: { type: 'number', default: 0 } };

const LANTERNS = `vec3 lanterns(vec2 p, float turn) {
  vec3 light = vec3(0.0);
  for (float i = 0.0; i < 26.0; i++) {
    float life = fract(turn / 6.2832 + hash(vec2(i, 5.0))), near = hash(vec2(i, 6.0));
    vec2 at = vec2(1.78 * hash(vec2(i, 7.0)) + 0.03 * sin(6.3 * life + i) + 0.1 * life, 0.72 - life * (0.3 + 0.4 * near));
    vec2 q = (p - at) / (0.004 + 0.011 * near * near);
    float body = smoothstep(1.0, 0.75, length(pow(abs(q * vec2(1.25 + 0.25 * q.y, 1.0)), vec2(1.6))));
    float fade = smoothstep(0.0, 0.15, life) * smoothstep(1.0, 0.7, life);
    light += fade * (body * vec3(0.9, 0.5 + 0.2 * q.y, 0.1) + vec3(0.4, 0.2, 0.05) * exp(-0.6 * length(q)));
  }
  return light;
}`;

const lake = defineFilter({
  name: 'lake',
  params: { ...TURN, lit: { type: 'number', default: 0 } },
  inputs: {},
  helpers: [NOISE, LANDSCAPE, LANTERNS],
  glsl: `vec2 p = uv * vec2(16.0 / 9.0, 1.0);
    float depth = max(p.y - 0.75, 0.0);
    float ripple = ridge(14.0 / (depth + 0.1) + sin(p.x * 7.0 + depth * 90.0 - 3.0 * turn) * 0.4) - 1.0;
    if (depth > 0.0) p = vec2(p.x + ripple * depth * 0.12, 0.75 - depth * 1.35 + ripple * depth * 0.1);
    return (landscape(p) + lit * lanterns(p, turn)) * (depth > 0.0 ? vec3(0.66, 0.68, 0.8) : vec3(1.0));`,
});

// Every hue, hard and soft edges, fine texture and a green to key out, so that each filter has something to work on.
const FAIR = `float cloud(vec2 p) {
  float sum = 0.0;
  for (float octave = 1.0; octave < 40.0; octave *= 2.03) {
    vec2 cell = floor(p * octave), t = smoothstep(0.0, 1.0, fract(p * octave));
    sum += mix(mix(hash(cell), hash(cell + vec2(1, 0)), t.x), mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), t.x), t.y) / octave;
  }
  return 0.5 * sum;
}
vec3 land(vec2 p, float turn) {
  vec3 color = mix(vec3(0.1, 0.33, 0.72), vec3(0.62, 0.82, 0.95), smoothstep(-0.1, 0.55, p.y));
  color = mix(color, vec3(1.0, 0.88, 0.72), smoothstep(0.4, 0.75, p.y));
  vec2 sky = vec2(p.x * 2.0 + 0.12 * sin(turn), p.y * 5.5) + 3.0;
  float puff = cloud(sky), shade = clamp(0.6 + 5.0 * (puff - cloud(sky - vec2(0.04, 0.12))), 0.0, 1.0);
  color = mix(color, mix(vec3(0.74, 0.78, 0.9), vec3(1.0, 0.98, 0.95), shade), smoothstep(0.52, 0.7, puff));
  float peak = 0.8 - 0.19 * ridge(p.x * 2.3 + 4.0), crag = cloud(p * vec2(22.0, 12.0));
  vec3 rock = mix(vec3(0.3, 0.36, 0.56) + 0.25 * crag, vec3(0.97), smoothstep(0.61, 0.59, p.y + 0.14 * (crag - 0.5)));
  color = mix(color, rock, smoothstep(-0.001, 0.001, p.y - peak));
  for (float hill = 0.0; hill < 3.0; hill++) {
    float top = 0.73 + 0.08 * hill + 0.035 * sin(p.x * (3.4 - 0.5 * hill) + 2.4 * hill);
    float across = p.x * (34.0 - 9.0 * hill), tall = step(0.55, cloud(vec2(floor(across) * 0.23, 5.0 * hill))) * (0.035 + 0.03 * hill);
    float tree = top + 0.01 - tall * (0.7 + 0.6 * hash(vec2(floor(across), hill))) * (1.0 - abs(2.0 * fract(across) - 1.0));
    color = mix(color, vec3(0.12, 0.3, 0.22) - 0.04 * hill + 0.08 * fract(across), smoothstep(-0.003, 0.003, p.y - tree));
    vec3 grass = mix(vec3(0.52, 0.74, 0.36), vec3(0.2, 0.6, 0.2), 0.5 * hill) * (1.05 - 1.6 * (p.y - top));
    grass *= 0.86 + 0.22 * cloud(p * vec2(60.0, 110.0)) + 0.05 * sin((p.x + (5.0 - 4.5 * hill) * (p.y - top)) * 90.0);
    color = mix(color, grass, smoothstep(-0.001, 0.001, p.y - top));
  }
  return color;
}
vec3 balloon(vec3 color, vec2 p, vec3 place, float hue, float spread, float turn) {
  vec2 q = (p - place.xy - place.z * vec2(0.2 * cos(turn + 9.0 * hue), 0.14 * sin(turn + 20.0 * hue))) / place.z;
  float soft = 0.0015 / place.z;
  float rope = smoothstep(0.008 + soft, 0.004, abs(abs(q.x) - 0.2 + 0.45 * (q.y - 1.35))) * step(1.3, q.y) * step(q.y, 1.6);
  color = mix(color, vec3(0.15, 0.1, 0.08), rope);
  float basket = smoothstep(soft, -soft, max(abs(q.x) - 0.12, abs(q.y - 1.67) - 0.1));
  color = mix(color, vec3(0.45, 0.27, 0.12) * (0.9 - 2.0 * q.x + 0.2 * sin(70.0 * q.x) * sin(70.0 * q.y)), basket);
  float side = q.y < 0.55 ? sqrt(max(1.0 - q.y * q.y, 1e-6)) : 0.835 - 0.66 * (q.y - 0.55) - 0.16 * pow(q.y - 0.55, 2.0);
  float edge = max(q.y < 0.55 ? length(q) - 1.0 : 0.8 * (abs(q.x) - side), q.y - 1.35);
  float round = asin(clamp(q.x / side, -1.0, 1.0)), gore = round * 3.82 + 0.5 * sin(turn) + 20.0;
  float band = floor(3.0 * q.y + 0.5 * abs(mod(gore, 2.0) - 1.0) + 0.5 * cos(round));
  vec3 cloth = 0.56 + 0.5 * cos(6.2832 * (hue + spread * band + vec3(0.0, 0.67, 0.33)));
  if (spread == 0.0 && mod(gore, 2.0) < 1.0) cloth = vec3(1.0, 0.96, 0.88);
  cloth *= (0.62 + 0.42 * cos(round + 0.6) - 0.12 * q.y) * (0.8 + 0.2 * sqrt(sin(3.1416 * fract(gore)) + 0.001));
  return mix(color, cloth + 0.2 * exp(-5.0 * dot(q + 0.45, q + 0.45)), smoothstep(soft, -soft, edge));
}`;

const balloons = defineFilter({
  name: 'balloons',
  params: TURN,
  inputs: {},
  helpers: [NOISE, FAIR],
  glsl: `vec2 p = uv * vec2(16.0 / 9.0, 1.0);
    vec3 color = land(p, turn);
    color = balloon(color, p, vec3(0.56, 0.52, 0.04), 0.12, 0.0, turn);
    color = balloon(color, p, vec3(1.62, 0.17, 0.06), 0.8, 0.0, turn);
    color = balloon(color, p, vec3(0.3, 0.27, 0.125), 0.0, 0.0, turn);
    color = balloon(color, p, vec3(1.38, 0.46, 0.115), 0.7, 0.06, turn);
    return balloon(color, p, vec3(0.87, 0.33, 0.25), 0.08, -0.11, turn);`,
});

// Premultiplied.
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
  params: TURN,
  inputs: {},
  helpers: [NOISE, STAR],
  glsl: `vec4 art = star((vec2(fract(uv.x * 2.0), uv.y) - 0.5) * vec2(32.0 / 9.0, 2.0), turn);
    return uv.x < 0.5 ? art.aaa : art.rgb;`,
});

async function savePicture(name, node) {
  const picture = await captureBlob(node, { type: 'image/jpeg', quality: 0.88 });
  writeFileSync(new URL(name, assets), new Uint8Array(await picture.arrayBuffer()));
}

async function saveLoop(name, node, count, crf) {
  const frames = [];
  for (let index = 0; index < count; index++)
    frames.push(await capture(node.set({ turn: (2 * Math.PI * index) / count })));
  const encode = `-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -crf ${crf} -movflags faststart
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv`.split(/\s+/);
  const raw = Buffer.concat(frames.map(({ data }) => new Uint8Array(data.buffer)));
  writeFileSync(new URL(name, assets), ffmpeg([[...rgbaInput(frames[0]), ...encode, 'out.mp4']], raw));
}

const FILES = {
  'lake.jpg': (name) => savePicture(name, lake({ context, outputSize: [1280, 720] })),
  'balloons.jpg': (name) => savePicture(name, balloons({ context, outputSize: [1280, 720] })),
  'lake.mp4': (name) => saveLoop(name, lake({ context, lit: 1, outputSize: [960, 540] }), 180, 22),
  'balloons.mp4': (name) => saveLoop(name, balloons({ context, outputSize: [960, 540] }), 120, 24),
  'star.mp4': (name) => saveLoop(name, gift({ context, outputSize: [1920, 540] }), 90, 23),
};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FILES))
  await FILES[name](name);
context.dispose();
