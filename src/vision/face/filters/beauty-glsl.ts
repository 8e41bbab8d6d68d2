// The last step of `beauty`: a fan of triangles from the middle of each face to just beyond its outline.
import type { Recipe } from '../../../core/index.js';
import {
  BARE_SKIN,
  LEFT_CHEEK,
  LEFT_EYE,
  NOSE_TIP,
  OUTLINE,
  RIGHT_CHEEK,
  RIGHT_EYE,
  SIDES,
  type Midpoint,
} from '../landmarks.js';
import { inAtlas } from './atlas.js';
import { meshData, pointAt, type Mesh } from './face-step.js';
import { foreheadAt } from './regions.js';

/** How far along each spoke of the fan the face's outline lies. The rest is the only background that a warp touches. */
const OUTLINE_AT = 0.91;
/** The most that the jaw moves, as a share of its spoke. */
const SLIMMEST = 0.075;

/** How much of the slimming a point of the outline takes: most at the jaw's corner, none at the temple or the chin. */
function jawAt(index: number): number {
  const fromChin = Math.abs(index - OUTLINE.length / 2);
  return fromChin < 12 ? Math.sin((Math.PI * fromChin) / 12) ** 1.5 : 0;
}

let data: Recipe | undefined;

/** Each vertex is a landmark, how far towards it to go, its share of the slimming, and whether it is on the rim. */
function fanData(): Recipe {
  const rim = (index: number): number[] => [OUTLINE[index]!, foreheadAt(index) / OUTLINE_AT, jawAt(index), 1];
  return meshData(
    OUTLINE.flatMap((_, index) => [[0, 0, 0, 0], rim(index), rim((index + 1) % OUTLINE.length)]),
  );
}

export function fan(readsSkin: boolean): Mesh {
  const inFace = (point: Midpoint): string => `toFace(${pointAt(point)}, pose)`;
  const tones = BARE_SKIN.map((index) => `around(${inAtlas(inFace([index, index]))}).rgb`);
  const glsl = `vec4 spoke = attributeAt(0);
    vec2 at = mix(pose.xy, landmark(spoke.x), spoke.y);
    // On the rasteriser's own grid, a pixel that is not warped reads exactly itself.
    uv = round(at / pictureSides * imageSize * 16.0) / 16.0 / imageSize;
    vec2 point = toFace(uv * pictureSides, pose);
    // The far side of a turned head has no cheek to take in.
    vec2 nose = toFace(landmark(${NOSE_TIP}.0), pose);
    float halfWidth = abs(toFace(landmark(${SIDES[0]}.0), pose).x);
    float facing = 1.0 - smoothstep(0.3, 0.9, nose.x * sign(point.x) / max(halfWidth, 1e-3));
    carried[0] = vec4(point, spoke.w, spoke.z * facing);
    carried[1] = pose;
    carried[2] = vec4(${inFace(LEFT_EYE)}, ${inFace(RIGHT_EYE)});
    carried[3] = vec4(${inFace(LEFT_CHEEK)}, ${inFace(RIGHT_CHEEK)});
    carried[4] = vec4(${readsSkin ? `(${tones.join(' + ')}) / ${tones.length}.0` : 'vec3(0.0)'}, presence());
    carried[5] = vec4(face);
    return vec4(uv, 0.0, 1.0);`;
  return { data: (data ??= fanData()), glsl, carries: 6 };
}

/** Each gives the offset, in face space, from a pixel to what it shows. */
export const WARPS = `vec2 jawOffset(vec2 point, float along, float amount) {
  float shift = amount * ${SLIMMEST}, outline = ${OUTLINE_AT} - shift;
  // The cheek is pressed together, and the thin rim outside it is stretched to fill the gap.
  float share = along < outline ? smoothstep(0.4, outline, along) : (1.0 - along) / (1.0 - outline);
  return point / along * shift * share;
}
vec2 eyeOffset(vec2 fromEye, float amount) {
  float away = length(fromEye / vec2(0.2, 0.15));
  return -fromEye * 0.2 * amount * (1.0 - smoothstep(0.4, 1.0, away));
}`;

// Each works on ratios, so that it does the same to dark skin as to light.
export const COLORS = `float likeness(vec3 color, vec3 tone, float strictness) {
  vec3 own = max(color, 0.0) + 0.02, usual = max(tone, 0.0) + 0.02;
  float hueGap = distance(own / dot(own, vec3(1.0)), usual / dot(usual, vec3(1.0)));
  float shade = luminance(own) / luminance(usual) - 0.3 * strictness;
  return (1.0 - smoothstep(0.07, 0.14, hueGap)) * smoothstep(0.35, 0.6, shade);
}
vec3 brightened(vec3 color, float amount) {
  float peak = clamp(max(color.r, max(color.g, color.b)), 0.0, 1.0), gain = 1.0 + 0.22 * amount;
  return color * gain / mix(1.0, gain, peak * peak * peak * peak);
}
vec3 tinted(vec3 color, vec3 dye) {
  vec3 dyed = dye * luminance(color) / max(luminance(dye), 0.02);
  // A deep dye darkens, and a highlight must not clip.
  dyed *= min(sqrt(luminance(dye) / 0.6), 1.0);
  return dyed / max(max(dyed.r, max(dyed.g, dyed.b)), 1.0);
}
float cheekAt(vec2 fromCheek) {
  vec2 away = fromCheek / vec2(0.15, 0.12);
  return exp(-dot(away, away));
}`;

const WARP = `vec2 point = carried[0].xy;
float along = max(carried[0].z, 1e-4), presence = carried[4].a;
vec2 offset = jawOffset(point, along, slimming * presence * carried[0].w / along);
// An eye of a turned head lies near the rim, where the warp must end.
float enlargement = eyeEnlargement * presence * (1.0 - smoothstep(0.8, ${OUTLINE_AT}, along));
offset += eyeOffset(point - carried[2].xy, enlargement) + eyeOffset(point - carried[2].zw, enlargement);
point += offset;
vec4 pixel = image(uv + turned(offset, carried[1]) / pictureSides);`;

export function fanGlsl(readsSkin: boolean): string {
  if (!readsSkin) return `${WARP}\nreturn pixel;`;
  return `${WARP}
    vec2 tile = ${inAtlas('point', 'round(carried[5].x)')};
    vec4 near = around(tile);
    vec3 region = smoothstep(0.0, 1.0, regions(tile).rgb), nearby = near.rgb, color = pixel.rgb;
    // Above the brows, what is darker or more textured than skin is a fringe. Below them it is shade, or wrinkles.
    float forehead = smoothstep(0.08, 0.18, (carried[2].y + carried[2].w) / 2.0 - point.y);
    float skin = presence * region.r * (1.0 - region.g) * likeness(nearby, carried[4].rgb, forehead);
    skin *= mix(1.0, evenness(nearby, near), forehead);
    // Some texture always stays, since skin with none looks like wax.
    color = mix(color, nearby, 0.85 * smoothing * skin * evenness(color, near));
    color = brightened(color, brightening * skin);
    float cheeks = cheekAt(point - carried[3].xy) + cheekAt(point - carried[3].zw);
    color = mix(color, tinted(color, blushColor.rgb), 0.38 * blush * skin * cheeks);
    color = mix(color, tinted(color, lipColor.rgb), 0.8 * lipstick * presence * region.b);
    return vec4(color, pixel.a);`;
}
