// Draws the live room's gifts and its backdrop, and packs them, with Framepipe itself. Needs what `npm test` installs.
// Usage: node scripts/make-demo-gifts.mjs
import { mkdirSync, writeFileSync } from 'node:fs';
import { loadSource } from './load-source.mjs';

const { createHeadlessContext, defineFilter, load, MovieWriter, Picture } = await loadSource();
const { packAlphaVideo } = await load('framepipe/player');
const context = await createHeadlessContext();
const folder = new URL('../docs/public/samples/room/', import.meta.url);
mkdirSync(folder, { recursive: true });

const SHAPES = `float hash(float a, float b) { return fract(sin(a * 41.7 + b * 289.3) * 45758.5); }
vec4 over(vec4 top, vec4 base) { return top + base * (1.0 - top.a); }
vec4 fill(vec3 color, float distance) { return vec4(min(color, 1.0), 1.0) * smoothstep(0.7, -0.7, distance); }
float capsule(vec2 p, vec2 radii) { return length(vec2(max(abs(p.x) - radii.x + radii.y, 0.0), p.y)) - radii.y; }
float sparkle(vec2 p, float size) { return smoothstep(1.0, 0.6, sqrt(abs(p.x) / size) + sqrt(abs(p.y) / size)); }
float heart(vec2 p) {
  vec2 q = vec2(abs(p.x) + p.y, abs(p.x) - p.y) * 0.7071;
  return min(max(abs(q.x), abs(q.y)) - 0.5, length(q - vec2(0.0, 0.5)) - 0.5);
}`;

/** A generator of premultiplied art. Its GLSL has `p`, in pixels from the centre, `time`, `pop` and `fade`. */
function drawing(outputSize, glsl) {
  const number = { type: 'number', default: 0 };
  return defineFilter({
    name: 'drawing',
    params: { time: number, pop: number, fade: number },
    inputs: {},
    alpha: 'premultiplied',
    helpers: [SHAPES],
    glsl: `vec2 p = (uv - 0.5) * vec2(${outputSize});\nvec4 art = vec4(0.0);\n${glsl}\nreturn art * fade;`,
  })({ context, outputSize });
}

const clamp = (value) => Math.min(Math.max(value, 0), 1);

/** Grows from nothing, and overshoots a little. */
function popAt(time) {
  const left = 1 - clamp(time / 0.55);
  return Math.max(0.01, 1 - 2.7 * left ** 3 + 1.7 * left ** 2);
}

/** A slot whose centre lies `[x, y]` from that of the art, and which pops in with it. `shape` is its mask. */
function slot(name, size, [x, y], shape, rest) {
  return ([width, height]) => ({
    name,
    size,
    mask: drawing(size, shape),
    at({ time }) {
      const [across, down] = size.map((side) => side * popAt(time));
      return [(width - across) / 2 + x * popAt(time), (height - down) / 2 + y * popAt(time), across, down];
    },
    ...rest,
  });
}

const round = (radius) => `art = fill(vec3(1.0), length(p) - ${radius}.0);`;
const SOLID = 'art = vec4(1.0);';

async function save(name, file) {
  writeFileSync(new URL(name, folder), new Uint8Array(await file.arrayBuffer()));
}

async function pack(name, size, seconds, glsl, { slots = [], ...options }) {
  const art = drawing(size, glsl);
  const placed = slots.map((place) => place(size));
  const onFrame = ({ time }) => {
    const fade = clamp(Math.min(time / 0.2, (seconds - time - 0.05) / 0.4));
    for (const node of [art, ...placed.map(({ mask }) => mask)]) node.set({ time, fade, pop: popAt(time) });
  };
  const settings = { frames: 30 * seconds, slots: placed, onFrame, quality: 0.65, bFrames: true, ...options };
  await save(name, (await packAlphaVideo(art, settings)).file);
}

await pack(
  'medal.mp4',
  [400, 400],
  3,
  `float glow = pow(smoothstep(200.0, 0.0, length(p)), 1.5);
  p = p / pop + vec2(0.0, 24.0);
  float radius = length(p), angle = atan(p.y, p.x);
  art = vec4(1.0, 0.7, 0.25, 0.85) * glow * (0.7 + 0.3 * sin(12.0 * angle - 2.0 * time));
  vec3 gold = mix(vec3(0.85, 0.45, 0.06), vec3(1.0, 0.94, 0.6), 0.5 + 0.5 * sin(2.0 * angle + 3.0 * time));
  art = over(fill(gold * 0.85, radius - 94.0 - 6.0 * abs(cos(8.0 * angle + time))), art);
  art = over(fill(gold + 0.12, radius - 82.0), art);
  art = over(fill(vec3(0.3, 0.1, 0.3), radius - 69.0), art);
  float ribbon = capsule(p - vec2(0.0, 122.0), vec2(130.0, 24.0));
  art = over(fill(gold, ribbon - 3.0), art);
  art = over(fill(mix(vec3(0.8, 0.12, 0.3), vec3(0.45, 0.04, 0.25), (p.y - 98.0) / 48.0), ribbon), art);
  for (float i = 0.0; i < 16.0; i++) {
    float life = fract(0.5 * time + hash(i, 1.0));
    vec2 at = vec2(cos(i * 2.4), sin(i * 2.4)) * (95.0 + 60.0 * life);
    art = over(vec4(1.0, 0.98, 0.85, 1.0) * sparkle(p - at, 1.0 + 20.0 * sin(3.14 * life)), art);
  }`,
  {
    slots: [
      slot('avatar', [136, 136], [0, -24], round(67)),
      slot('name', [220, 36], [0, 98], SOLID, { type: 'text', color: '#FFF3C4', bold: true }),
    ],
  },
);

await pack(
  'banner.mp4',
  [400, 128],
  2,
  `p /= pop;
  float pill = capsule(p, vec2(170.0, 34.0));
  float shine = 0.35 * exp(-pow((p.x + p.y + 300.0 - 420.0 * time) / 30.0, 2.0));
  art = vec4(0.5, 0.4, 1.0, 0.9) * 0.6 * pow(smoothstep(24.0, 0.0, pill), 2.0);
  art = over(fill(mix(vec3(0.25, 0.2, 0.85), vec3(0.9, 0.25, 0.65), p.x / 340.0 + 0.5) + shine, pill) * 0.92, art);
  art = over(fill(vec3(1.0), length(p + vec2(136.0, 0.0)) - 30.0), art);
  float beat = 17.0 + 2.0 * sin(10.0 * time);
  art = over(fill(vec3(1.0, 0.85, 0.9), beat * heart((p - vec2(68.0, 1.0)) / beat)), art);`,
  {
    alphaScale: 0.5,
    slots: [
      slot('avatar', [56, 56], [-136, 0], round(27)),
      slot('name', [140, 28], [-28, 0], SOLID, { type: 'text', color: '#FFFFFF' }),
      slot('count', [68, 36], [126, 0], SOLID, { type: 'text', color: '#FFE866', bold: true }),
    ],
  },
);

await pack(
  'hearts.mp4',
  [360, 640],
  5,
  `for (float i = 0.0; i < 26.0; i++) {
    float life = (time - 2.4 * hash(i, 1.0)) / (1.9 + 0.7 * hash(i, 2.0));
    float size = 14.0 + 26.0 * hash(i, 3.0);
    vec2 q = (p - vec2(260.0 * (hash(i, 4.0) - 0.5) + 22.0 * sin(7.0 * life + i), 360.0 - 640.0 * life)) / size;
    q = mat2(1.0, 0.25 * sin(5.0 * life + i), -0.25 * sin(5.0 * life + i), 1.0) * q;
    vec3 tint = mix(vec3(1.0, 0.15, 0.35), vec3(0.85, 0.4, 1.0), pow(hash(i, 5.0), 2.0));
    vec4 halo = vec4(tint, 0.8) * 0.4 * pow(smoothstep(0.8, 0.0, heart(q)), 2.0);
    vec4 body = fill(tint + 0.55 * exp(-9.0 * dot(q + 0.4, q + 0.4)) - 0.12 * q.y, size * heart(q));
    art = over(over(body, halo) * 0.92 * smoothstep(1.0, 0.7, life) * step(0.0, life), art);
  }`,
  { format: 'side-by-side' },
);

const LOOP_FRAMES = 240;
const drift = defineFilter({
  name: 'drift',
  params: { turn: { type: 'number', default: 0 } },
  inputs: { image: { reach: Infinity } },
  glsl: `float ripple = max(uv.y - 0.75, 0.0) * 0.03 * sin(140.0 * uv.y + 6.0 * turn);
    return image(vec2(0.5 + 0.3164 * uv.x + 0.12 * sin(turn) + ripple, uv.y)).rgb;`,
})({ outputSize: [360, 640] });
const lake = await Picture.load(new URL('../lake.jpg', folder), { context });
const writer = lake.pipe(drift).pipe(new MovieWriter({ frameRate: 30, quality: 0.4, keyFrameInterval: 8 }));
for (let index = 0; index < LOOP_FRAMES; index++) {
  drift.set({ turn: (2 * Math.PI * index) / LOOP_FRAMES });
  await writer.addFrame();
}
await save('live.mp4', await writer.finish());
context.dispose();
