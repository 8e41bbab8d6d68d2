// Where a face's skin, features and lips are, as the red, green and blue of an atlas.
import type { Recipe } from '../../../core/index.js';
import {
  LEFT_BROW,
  LEFT_EYE,
  LOWER_LIP,
  OUTLINE,
  RIGHT_BROW,
  RIGHT_EYE,
  ROUND_LEFT_EYE,
  ROUND_RIGHT_EYE,
  SIDES,
  UPPER_LIP,
  type Edges,
  type Midpoint,
} from '../landmarks.js';
import { drawAtlas, inAtlas } from './atlas.js';
import { meshData, type Subject } from './face-step.js';

const SKIN = [1, 0, 0, 0];
const FEATURE = [0, 1, 0, 0];
const LIP = [0, 0, 1, 0];

/** A line from a point to a landmark, made `length` times as long. */
type Spoke = readonly [from: Midpoint, to: number, length: number];
/** A region's strength at some share of the way along every spoke. */
type Stop = readonly [share: number, strength: number];

/** The mesh stops short of the hairline, so the skin reaches this much further than each point of the outline. */
export function foreheadAt(index: number): number {
  return 1 + 0.22 * Math.max(Math.cos((2 * Math.PI * index) / OUTLINE.length), 0) ** 2;
}

const around = (middle: Midpoint, ring: readonly number[], lengthAt?: (index: number) => number): Spoke[] =>
  [...ring, ring[0]!].map((to, index) => [middle, to, lengthAt?.(index) ?? 1]);

const across = ([from, to]: Edges): Spoke[] => from.map((start, index) => [[start, start], to[index]!, 1]);

/** The vertices of a soft-edged region. */
function region(channel: readonly number[], spokes: readonly Spoke[], stops: readonly Stop[]): number[][] {
  const vertex = (spoke: number, stop: number): number[] => {
    const [[from, to, length], [share, strength]] = [spokes[spoke]!, stops[stop]!];
    return [...from, to, share * length, ...channel.map((part) => part * strength)];
  };
  return spokes
    .slice(1)
    .flatMap((_, spoke) =>
      stops
        .slice(1)
        .flatMap((_, stop) =>
          [0, 1, 2, 1, 2, 3].map((corner) => vertex(spoke + (corner & 1), stop + (corner >> 1))),
        ),
    );
}

/** Solid up to the first share, and gone at the second. */
const fadingOut = (solid: number, gone: number): Stop[] => [
  [0, 1],
  [solid, 1],
  [gone, 0],
];

/** Solid between the middle two shares. */
const fadingBothWays = (...shares: [number, number, number, number]): Stop[] =>
  shares.map((share, index) => [share, index % 3 ? 1 : 0]);

function regionsMesh(): Recipe {
  const [eye, brow] = [fadingOut(0.85, 1.25), fadingBothWays(-0.7, 0, 1, 1.7)];
  const lip = fadingBothWays(-0.12, 0.22, 0.85, 1.08);
  return meshData([
    ...region(SKIN, around(SIDES, OUTLINE, foreheadAt), fadingOut(0.85, 1)),
    ...region(FEATURE, around(LEFT_EYE, ROUND_LEFT_EYE), eye),
    ...region(FEATURE, around(RIGHT_EYE, ROUND_RIGHT_EYE), eye),
    ...region(FEATURE, across(LEFT_BROW), brow),
    ...region(FEATURE, across(RIGHT_BROW), brow),
    ...region(FEATURE, across([UPPER_LIP[0], LOWER_LIP[0]]), fadingBothWays(-0.15, 0, 1, 1.15)),
    ...region(LIP, across(UPPER_LIP), lip),
    ...region(LIP, across(LOWER_LIP), lip),
  ]);
}

let data: Recipe | undefined;

export function drawRegions(name: string, subject: Subject): Recipe {
  const glsl = `vec4 spoke = attributeAt(0);
    carried = attributeAt(1);
    vec2 point = toFace(mix(between(spoke.x, spoke.y), landmark(spoke.z), spoke.w), pose);
    return vec4(${inAtlas('point')}, 0.0, 1.0);`;
  const mesh = { data: (data ??= regionsMesh()), glsl };
  return drawAtlas(subject, mesh, { name, alpha: 'data', blend: 'add', glsl: 'return carried;' });
}
