// Brings a mask up to date. The model saw an earlier frame, and where the person was then, the room may be now.
import type { Size } from '../base/geometry.js';
import { draw, type Recipe, type Uniform } from '../core/index.js';

/** Small images of one scene. */
export interface Views {
  /** The current frame. */
  readonly now: Recipe;
  /** The frame that the model saw, and its answer. */
  readonly seen: Recipe;
  readonly mask: Recipe;
}

/** How far a body and a hand can go in a second, as shares of the frame's longer side. */
const [BODY_SPEED, HAND_SPEED] = [0.4, 0.8];

const GRID: Size = [7, 7];
const LEVELS = 3;

const anywhere = (image: Recipe) => ({ image, reach: Infinity, sampling: { filter: 'linear' } }) as const;
const texels = (image: Recipe) => ({ image, reach: Infinity, sampling: { filter: 'nearest' } }) as const;

/** Each texel of `trials` is a shift, and then what it costs. The middle one wins a tie. */
const CHEAPEST = `vec4 cheapest() {
  vec4 best = trials(vec2(0.5));
  for (float y = 0.5; y < 7.0; y++) for (float x = 0.5; x < 7.0; x++) {
    vec4 trial = trials(vec2(x, y) / 7.0);
    if (trial.z < best.z) best = trial;
  }
  return best;
}`;

const trial = (centre: string): string => `vec2 shift = ${centre} + (floor(uv * 7.0) - 3.0) * aspect * stride;
vec2 sum = vec2(0.0, 1e-3);
for (float y = 0.5; y < 18.0; y++) for (float x = 0.25 + 0.5 * mod(floor(y), 2.0); x < 24.0; x++) {
  vec2 at = vec2(x / 24.0, y / 18.0);
  float weight = mask(at).r;
  if (weight > 0.5) sum += vec2(min(distance(now(at + shift).rgb, seen(at).rgb), 0.5), 1.0);
}
return vec4(shift, sum.x / sum.y, 1.0);`;

/** One texel: the shift that best carries the person from where they were seen to where they are, and its cost. */
function findShift({ now, seen, mask }: Views, aspect: Uniform, age: (time: number) => number): Recipe {
  const step = { name: 'personMask (search)', alpha: 'data', format: 'rgba16f' } as const;
  let trials: Recipe | undefined;
  for (let level = 1; level <= LEVELS; level++) {
    const stride: Uniform = ({ time }) => Math.min(0.01 + BODY_SPEED * age(time), 0.15) / 3 ** level;
    trials = draw({
      ...step,
      size: GRID,
      inputs: {
        now: anywhere(now),
        seen: anywhere(seen),
        mask: anywhere(mask),
        ...(trials && { trials: texels(trials) }),
      },
      uniforms: { aspect, stride },
      helpers: trials ? [CHEAPEST] : [],
      glsl: trial(trials ? 'cheapest().xy' : 'vec2(0.0)'),
    });
  }
  const inputs = { trials: texels(trials!) };
  return draw({ ...step, size: [1, 1], inputs, helpers: [CHEAPEST], glsl: 'return cheapest();' });
}

// Red is the shifted mask, and green says that the pixel no longer looks as it did. If most of the person does
// not, the picture has been cut to another.
const MOVE = `vec4 found = motion(vec2(0.5));
vec2 from = uv - found.xy;
float person = mask(from).r * (1.0 - step(0.2, found.z));
if (person < 0.01) return vec4(0.0);
vec3 a = seen(from + slack).rgb, b = seen(from - slack).rgb, c = seen(from).rgb;
vec3 d = seen(from + vec2(slack.x, -slack.y)).rgb, e = seen(from - vec2(slack.x, -slack.y)).rgb;
vec3 expected = clamp(now.rgb, min(min(min(a, b), c), min(d, e)), max(max(max(a, b), c), max(d, e)));
return vec4(person, smoothstep(0.03, 0.08, distance(now.rgb, expected)), 0.0, 1.0);`;

// An arm that has moved leaves a changed patch that runs out to the mask's edge, and a blink does not.
const COVER = `vec2 own = moved(uv).rg;
float vacated = 0.0;
if (own.g > 0.0) for (float angle = 0.0; angle < 6.0; angle += 0.7854) {
  vec2 stride = vec2(cos(angle), sin(angle)) * aspect * span / 6.0;
  for (float steps = 1.0; steps < 6.5; steps++) {
    vec2 at = uv + steps * stride, there = moved(at).rg;
    if (there.r < 0.5 || at != clamp(at, 0.0, 1.0)) vacated = own.g;
    if (there.r < 0.5 || there.g < 0.5) break;
  }
}
return vec4(vec3(own.r * (1.0 - vacated) * trust), 1.0);`;

/**
 * The mask, moved along with the person, less whatever they may have left since. `age` gives the mask's in seconds at
 * a frame's time. It fades from half of `maxAge`, and is then black.
 */
export function followMask(views: Views, age: (time: number) => number, maxAge: number): Recipe {
  const { now, seen, mask } = views;
  const aspect = now.size.map((side) => Math.max(...now.size) / side);
  const moved = draw({
    name: 'personMask (move)',
    inputs: {
      now,
      seen: anywhere(seen),
      mask: anywhere(mask),
      motion: texels(findShift(views, aspect, age)),
    },
    alpha: 'data',
    uniforms: { slack: now.size.map((side) => 0.9 / side) },
    glsl: MOVE,
  });
  return draw({
    name: 'personMask (cover)',
    inputs: { moved: texels(moved) },
    alpha: 'premultiplied',
    opaque: true,
    uniforms: {
      aspect,
      span: ({ time }) => Math.min(0.02 + HAND_SPEED * age(time), 0.5),
      trust: ({ time }) => Math.min(Math.max(2 - (2 * age(time)) / maxAge, 0), 1),
    },
    glsl: COVER,
  });
}
