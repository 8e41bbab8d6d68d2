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

/** Each round tries a grid of motions around the last one's best. Across it the shift varies, and down it this. */
const ROUNDS = [
  { stride: 1 / 3, down: 'vec3(0.0, aspect.y, 0.0)' },
  { stride: 1 / 9, down: 'vec3(0.0, aspect.y, 0.0)' },
  { stride: 1 / 27, down: 'vec3(0.0, 0.0, 4.0 * aspect.x)' },
  { stride: 1 / 27, down: 'vec3(0.0, aspect.y, 0.0)' },
];

/** A motion is a shift, and then a lean: how much further the bottom of the frame goes sideways than the top. */
const SHIFT_AT = `vec2 shiftAt(vec2 at, vec3 motion) { return motion.xy + vec2(motion.z * (at.y - 0.6), 0.0); }`;

const anywhere = (image: Recipe) => ({ image, reach: Infinity, sampling: { filter: 'linear' } }) as const;
const texels = (image: Recipe) => ({ image, reach: Infinity, sampling: { filter: 'nearest' } }) as const;

/** Each texel of `trials` is a motion, and then what it costs. The middle one wins a tie. */
const CHEAPEST = `vec4 cheapest() {
  vec4 best = trials(vec2(0.5));
  for (float y = 0.5; y < 7.0; y++) for (float x = 0.5; x < 7.0; x++) {
    vec4 trial = trials(vec2(x, y) / 7.0);
    if (trial.w < best.w) best = trial;
  }
  return best;
}`;

const trial = (centre: string, down: string): string => `vec2 cell = (floor(uv * 7.0) - 3.0) * stride;
vec3 motion = ${centre} + vec3(cell.x * aspect.x, 0.0, 0.0) + cell.y * ${down};
vec2 sum = vec2(0.0, 1e-3);
for (float y = 0.5; y < 18.0; y++) for (float x = 0.25 + 0.5 * mod(floor(y), 2.0); x < 24.0; x++) {
  vec2 at = vec2(x / 24.0, y / 18.0);
  float weight = mask(at).r;
  if (weight > 0.5) sum += vec2(min(distance(now(at + shiftAt(at, motion)).rgb, seen(at).rgb), 0.5), 1.0);
}
return vec4(motion, sum.x / sum.y);`;

/** One texel: the motion that best carries the person from where they were seen to where they are, and its cost. */
function findMotion({ now, seen, mask }: Views, aspect: Uniform, age: (time: number) => number): Recipe {
  const step = { name: 'personMask (search)', alpha: 'data', format: 'rgba16f' } as const;
  let trials: Recipe | undefined;
  for (const round of ROUNDS) {
    const stride: Uniform = ({ time }) => Math.min(0.01 + BODY_SPEED * age(time), 0.15) * round.stride;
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
      helpers: trials ? [SHIFT_AT, CHEAPEST] : [SHIFT_AT],
      glsl: trial(trials ? 'cheapest().xyz' : 'vec3(0.0)', round.down),
    });
  }
  const inputs = { trials: texels(trials!) };
  return draw({ ...step, size: [1, 1], inputs, helpers: [CHEAPEST], glsl: 'return cheapest();' });
}

// Red is the shifted mask, and green says that the pixel no longer looks as it did. If most of the person does
// not, the picture has been cut to another.
const MOVE = `vec4 found = motion(vec2(0.5));
vec2 from = uv - shiftAt(uv, found.xyz);
float person = mask(from).r * (1.0 - step(0.2, found.w));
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
      motion: texels(findMotion(views, aspect, age)),
    },
    alpha: 'data',
    uniforms: { slack: now.size.map((side) => 0.9 / side) },
    helpers: [SHIFT_AT],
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
